"""Times the commands that no peer has: lint, diff, generate and fuzz."""

import random
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import run

ROOT = Path(__file__).resolve().parents[2]
COLUMNS = 1_000
FUZZ_RUNS = 50_000


@dataclass(frozen=True)
class Job:
    name: str
    arguments: list[str]
    says: str  # what a right run prints last, or its file ends with
    unit: str = ""  # of its rate


def rules_of(column: int, digit: str, slack: int) -> Iterator[str]:
    """Five rules. `digit` changes only their spelling, and `slack` their meaning."""
    rng = random.Random(column)
    size, other = rng.randint(3, 12), f"c{rng.randrange(column + 1)}"
    pattern = f"[A-{rng.choice('MNPRZ')}]{{1,3}}-?{digit}{{2,{size}}}|X{column}"
    when = f"{other} in ('AB12', 'X{column}', 'C-{rng.randrange(10, 999)}')"
    for check, rest in (
        ("REGEX", f"parameter = '{pattern}'"),
        ("MAX_SIZE", f"parameter = {size + 2 + slack}"),
        ("REQUIRED", f'when = "{when} or kind = {column % 50}"'),
        ("DEPENDENT_FIELD_NON_NULL", "parameter = 'kind'"),
        ("ASSERT", f"parameter = \"not starts_with(c{column}, 'A{column % 9}')\""),
    ):
        yield f"[[rule]]\ncolumn = 'c{column}'\ncheck = '{check}'\n{rest}\n"


def rule_set(digit: str = "[0-9]", slack: int = 0) -> str:
    names = "".join(f"'c{column}', " for column in range(COLUMNS))
    rules = [
        rule for column in range(COLUMNS) for rule in rules_of(column, digit, slack)
    ]
    random.Random(digit).shuffle(rules)
    return (
        "version = 1\nformat = 'delimited'\n[[table]]\nname = 'row'\n"
        f"columns = [{names}{{ name = 'kind', type = 'integer' }}]\n{''.join(rules)}"
    )


def write_specs(flatproof: Path, folder: Path) -> None:
    one_rule = (
        "version = 1\nformat = 'delimited'\ntable = [{ name = 't', columns = ['a'] }]\n"
        "rule = [{ column = 'a', check = 'REGEX', parameter = '%s' }]\n"
    )
    run([str(flatproof), "show", "payroll.toml", "--orchestrate"], folder)
    specs = {
        "many": rule_set(),
        "respelled": rule_set(digit="\\d"),
        "widened": rule_set(slack=1),
        "explodes": one_rule % "[ab]*a[ab]{40}",
        "explodes_too": one_rule % "[ab]*b[ab]{40}",
        "reader": "version = 1\nextends = 'payroll.toml'\n"
        + (folder / "output").read_text(),
    }
    for name, text in specs.items():
        (folder / f"{name}.toml").write_text(text)


def jobs() -> Iterator[Job]:
    lenient = str(ROOT / "layouts" / "variants" / "nacha-lenient.toml")
    yield Job("`lint nacha`", ["lint", "nacha"], "no findings")
    yield Job("`diff`, `nacha` against its variant", ["diff", "nacha", lenient], "is: ")
    yield Job("`lint`, 5,000 rules", ["lint", "many.toml"], "in 1 spec")
    for name, new, verdict in (
        ("reordered, 1,000 respelled", "respelled", "same"),
        ("1,000 loosened", "widened", "looser"),
    ):
        arguments = ["diff", "many.toml", f"{new}.toml"]
        yield Job(f"`diff`, 5,000 rules, {name}", arguments, f"is: {verdict}")
    arguments = ["diff", "explodes.toml", "explodes_too.toml"]
    yield Job("`diff`, a pattern that explodes", arguments, "is: unknown")
    for spec, rows, ending in (
        ("payroll.toml", 800_000, "T"),
        ("payroll.toml", 8_000_000, "T"),
        ("workers.toml", 800_000, ","),
        ("journal.toml", 800_000, "|"),
        ("nacha", 100_000, "9"),
    ):
        name = f"`generate`, {Path(spec).stem}, {rows:,} rows"
        yield Job(name, ["generate", spec, f"--rows={rows}"], ending, "MB/s")
    arguments = ["fuzz", "reader.toml", "--seed=1", f"--runs={FUZZ_RUNS}"]
    yield Job("`fuzz`, payroll with a `[reader]`", arguments, "no findings", "runs/s")
    arguments = ["check", "reader.toml", "payroll.dat"]
    yield Job("`check`, 97 MB of payroll with a `[reader]`", arguments, " ready")


def table_row(flatproof: Path, job: Job, folder: Path, runs: int) -> str:
    turns = [run([str(flatproof), *job.arguments], folder) for _ in range(runs)]
    size = (folder / "output").stat().st_size
    with (folder / "output").open("rb") as output:
        output.seek(max(size - 1000, 0))
        last_line = output.read().decode(errors="replace").splitlines()[-1]
    if job.says not in last_line:
        sys.exit(f"{job.name}: expected `{job.says}` in: {last_line}")
    seconds = statistics.median(turn.seconds for turn in turns)
    work = size / 1e6 if job.unit == "MB/s" else FUZZ_RUNS
    rate = f"{work / seconds:,.0f} {job.unit}" if job.unit else ""
    peak = max(turn.peak_mb for turn in turns)
    return f"| {job.name} | {seconds * 1000:,.0f} | {rate} | {peak:.0f} |"


def print_table(flatproof: Path, folder: Path, runs: int) -> None:
    """`folder` holds the specs and the 100 MB files of the three workloads."""
    write_specs(flatproof, folder)
    print("| Job | ms | Rate | Peak MB |\n|---|--:|--:|--:|")
    for job in jobs():
        print(table_row(flatproof, job, folder, runs), flush=True)

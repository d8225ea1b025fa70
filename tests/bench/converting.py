"""Times `convert` beside DuckDB writing the same rows, and how soon `watch` answers."""

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import run
from workloads import megabytes

EXTRACT_ROWS = 1_000_000
WORKER = (
    "worker_id first_name middle_name last_name email birth_date hire_date country "
    "worker_type cost_center salary weekly_hours active address"
).split()
# Columns of the fixed-width output, with their keys and DuckDB's way to write them.
TEXT_WIDTHS = {"worker_id": 9, "first_name": 30, "last_name": 30, "email": 70}
FIXED = {
    **{
        name: (f"width = {width}", f"rpad({name}, {width}, ' ')")
        for name, width in TEXT_WIDTHS.items()
    },
    "hire_date": (
        "width = 8, type = 'date', format = 'YYYYMMDD'",
        "strftime(hire_date::DATE, '%Y%m%d')",
    ),
    "cost_center": ("width = 8", "rpad(cost_center, 8, ' ')"),
    "salary": (
        "width = 11, type = 'decimal', scale = 2, pad = '0'",
        "lpad((salary::DECIMAL(11, 2) * 100)::BIGINT::VARCHAR, 11, '0')",
    ),
}
PAYROLL = {
    "worker_id": 9,
    "last_name": 25,
    "first_name": 20,
    "pay_date": 8,
    "pay_code": 4,
    "cost_center": 8,
    "routing": 9,
    "account": 17,
}


@dataclass(frozen=True)
class Job:
    name: str
    arguments: list[str]
    sql: str
    row_of: Callable[[str], object] = str  # what both must agree on, of a line


def json_row(line: str) -> object:
    row = json.loads(line)
    return tuple(value or "" for value in row.get("values", row).values())


def read_csv(file: str, names: list[str], options: str) -> str:
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    return (
        f"read_csv('{file}', auto_detect = false, buffer_size = 4000000, "
        f"columns = {{{columns}}}, {options})"
    )


def jobs() -> Iterator[Job]:
    quoting = "header = true, quote = '\"', escape = '\"'"
    workers = read_csv("workers.csv", WORKER, quoting)
    convert = ["convert", "plain.toml", "workers.csv", "--to"]
    yield Job("CSV to CSV", [*convert, "csv"], f"COPY (FROM {workers}) TO 'theirs'")
    sql = f"COPY (FROM {workers}) TO 'theirs' (FORMAT json)"
    yield Job("CSV to JSON Lines", [*convert, "jsonl"], sql, json_row)
    line = ", ".join(way for _, way in FIXED.values())
    sql = (
        f"COPY (SELECT concat({line}) FROM {workers}) TO 'theirs' (HEADER 0, QUOTE '')"
    )
    yield Job("CSV to fixed width", [*convert, "fixed.toml"], sql)

    starts = [2 + sum(list(PAYROLL.values())[:i]) for i in range(len(PAYROLL))]
    fields = {
        name: f"rtrim(substr(line, {start}, {width}))"
        for start, (name, width) in zip(starts, PAYROLL.items())
    }
    fields["pay_date"] = f"strptime({fields['pay_date']}, '%Y%m%d')::DATE"
    cuts = ", ".join(f"{field} AS {name}" for name, field in fields.items())
    lines = read_csv("payroll.dat", ["line"], "header = false, delim = '|', quote = ''")
    sql = f"COPY (SELECT {cuts} FROM {lines} WHERE line LIKE 'D%') TO 'theirs'"
    arguments = ["convert", "payroll.toml", "payroll.dat", "--to=csv"]
    yield Job("Fixed width to CSV", [*arguments, f"--columns={','.join(PAYROLL)}"], sql)

    staff = read_csv("staff.csv", ["worker_id", "position", "site"], quoting)
    sql = f"COPY (FROM {workers} w LEFT JOIN {staff} s USING (worker_id)) TO 'theirs'"
    arguments = ["convert", "joined.toml", "workers.csv", "--to=csv"]
    yield Job(f"Join with {EXTRACT_ROWS:,} rows, to CSV", arguments, sql)


def write_inputs(folder: Path) -> None:
    types = {"hire_date": ", type = 'date'", "salary": ", type = 'decimal'"}
    columns = ", ".join(f"{{ name = '{x}'{types.get(x, '')} }}" for x in WORKER)
    widths = ", ".join(f"{{ name = '{x}', {keys} }}" for x, (keys, _) in FIXED.items())
    specs = {
        "plain": "format = 'delimited'\nheader_row = true\n"
        f"table = [{{ name = 'worker', columns = [{columns}] }}]",
        "fixed": f"format = 'fixed'\ntable = [{{ name = 'w', columns = [{widths}] }}]",
        "joined": "layout = 'plain.toml'\nextracts.staff.file = 'staff.csv'\nderive = "
        "[{ key = 'worker_id', from = 'staff', column = ['position', 'site'] }]",
    }
    for name, text in specs.items():
        (folder / f"{name}.toml").write_text(f"version = 1\n{text}\n")

    with (folder / "workers.csv").open() as workers:
        keys = sorted({line[:9] for line in workers if line[1:9].isdigit()})
    keys += [f"X{number:08}" for number in range(EXTRACT_ROWS - len(keys))]
    random.Random(1).shuffle(keys)
    rows = (f"{key},P-{i:07},Site {i % 977}\n" for i, key in enumerate(keys))
    (folder / "staff.csv").write_text("worker_id,position,site\n" + "".join(rows))


def digest(job: Job, path: Path) -> int:
    """In any order, since DuckDB's join keeps none."""
    with path.open() as lines:
        return sum(hash(job.row_of(line)) for line in lines)


def table_row(flatproof: Path, duckdb: Path, job: Job, folder: Path, runs: int) -> str:
    def turn(command: list[str], output: str) -> tuple[float, float]:
        (folder / output).unlink(missing_ok=True)
        done = run(command, folder)
        return done.seconds, done.peak_mb

    ours = [str(flatproof), *job.arguments, "--output=ours"]
    theirs = [str(duckdb), "-c", job.sql]
    turns = [(*turn(ours, "ours"), *turn(theirs, "theirs")) for _ in range(runs)]
    if digest(job, folder / "ours") != digest(job, folder / "theirs"):
        sys.exit(f"{job.name}: flatproof and DuckDB wrote different rows")
    seconds, peak, peer, _ = (statistics.median(column) for column in zip(*turns))
    cells = [f"{seconds * 1000:,.0f}", f"{peer * 1000:,.0f}", f"{peer / seconds:.1f}"]
    return f"| {job.name} | {' | '.join(cells)} | {peak:.0f} |"


def watch_delays(flatproof: Path, folder: Path, runs: int) -> list[float]:
    """From the close of a copy of the workers' file to the end of its first batch."""
    delays = []
    with tempfile.TemporaryDirectory() as place:
        (inbox := Path(place) / "inbox").mkdir()
        arguments = ["watch", "workers.toml", str(inbox), f"--ledger={place}/ledger"]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            [flatproof, *arguments],
            cwd=folder,
            stdout=pipe,
            stderr=pipe,
            bufsize=1 << 20,
        ) as watcher:
            assert watcher.stdout and watcher.stderr
            watcher.stderr.readline()
            for number in range(runs):
                shutil.copy(folder / "workers.csv", inbox / f"{number}.csv")
                start = time.perf_counter()
                line = watcher.stdout.readline()
                delays.append(time.perf_counter() - start)
                while not json.loads(line)["last_batch"]:
                    line = watcher.stdout.readline()
            watcher.terminate()
    return delays


def print_table(flatproof: Path, duckdb: Path, folder: Path, runs: int) -> None:
    """`folder` holds the specs and the files of the workloads, with no errors."""
    write_inputs(folder)
    print(f"| `convert`, {folder.name} | ms | DuckDB ms | Ratio | Peak MB |")
    print("|---|" + "--:|" * 4)
    for job in jobs():
        print(table_row(flatproof, duckdb, job, folder, runs), flush=True)


def print_delays(flatproof: Path, folders: list[Path], runs: int) -> None:
    print("\n| `watch`, MB | First batch, ms | At most |\n|--:|--:|--:|")
    for folder in folders:
        delays = [delay * 1000 for delay in watch_delays(flatproof, folder, runs)]
        size = megabytes(folder / "workers.csv")
        print(f"| {size} | {statistics.median(delays):.0f} | {max(delays):.0f} |")

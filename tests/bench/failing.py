"""Times `check` on the workloads when every row fails, beside the same files clean."""

import argparse
import random
import statistics
from collections.abc import Callable
from pathlib import Path

from timing import run
from workloads import WORKLOADS, commands, make_data

Damage = Callable[[bytes, random.Random], bytes]


def spoil_value(line: bytes, rng: random.Random) -> bytes:
    """In the worker's ID, or the journal line's account; no two are spoiled alike."""
    at = line.find(b"-", line.find(b"|")) + 1 if b"|" in line else rng.randint(3, 8)
    return line[:at] + rng.choice((b"x", b"?", b"O")) + line[at + 1 :]


def spoil_shape(line: bytes, rng: random.Random) -> bytes:
    """One or two more separators, or characters, anywhere before a quote."""
    more = b"|" if b"|" in line else b"," if b"," in line else b"7"
    at = rng.randrange(12, len(line.partition(b'"')[0]))
    return line[:at] + more * rng.randint(1, 2) + line[at:]


def write_damaged(source: Path, target: Path, damage: Damage) -> None:
    rng = random.Random(1)
    with source.open("rb") as lines, target.open("wb") as out:
        out.write(next(lines))
        is_quoted = False
        for line in lines:
            is_row = not is_quoted and not line.startswith(b"T")
            out.write(damage(line, rng) if is_row else line)
            is_quoted ^= source.suffix == ".csv" and line.count(b'"') % 2 == 1


def print_table(args: argparse.Namespace) -> None:
    folder = make_data(args.kit, args.data, "100MB", 0.0)
    print(
        "\n| Every row fails | Text, times clean | JSON, times clean "
        "| Peak MB | Clean peak MB |\n|---|--:|--:|--:|--:|"
    )
    for workload in WORKLOADS:
        for kind, damage in (("value", spoil_value), ("shape", spoil_shape)):
            if not (file := folder / f"{kind}-{workload}").exists():
                write_damaged(folder / workload, file, damage)
            clean = commands(args, workload)["text"]
            failing = [*clean[:-1], file.name]
            jobs = (clean, failing, [*failing, "--format=json"])
            turns = [[run(job, folder) for job in jobs] for _ in range(args.runs)]
            base, text, json = (
                statistics.median(each.seconds for each in job) for job in zip(*turns)
            )
            peaks = f"{turns[0][2].peak_mb:.0f} | {turns[0][0].peak_mb:.0f}"
            ratios = f"{text / base:.1f} | {json / base:.1f}"
            print(f"| {workload}, by {kind} | {ratios} | {peaks} |", flush=True)

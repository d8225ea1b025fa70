"""Times each command that reads a file, and each report format, at every size."""

import argparse
import statistics
from pathlib import Path

from timing import run
from workloads import make_data

FORMATS = ("text", "json", "csv", "junit", "sarif", "github", "html")
CHECK = "check payroll.toml payroll.dat"
SPLIT = "--ready=ours --waiting=theirs"
JOBS = {
    **{f"`check --format {x}`": f"{CHECK} --format={x}" for x in FORMATS},
    "`check --log`": f"{CHECK} --log=ours",
    "`check --ready --waiting`": f"check workers.toml workers.csv {SPLIT}",
    "`convert --to jsonl`": "convert payroll.toml payroll.dat --to=jsonl",
    "`diff` with a sample": "diff payroll.toml payroll.toml payroll.dat",
    "`infer`, workers": "infer workers.csv",
    "`infer`, payroll": "infer payroll.dat",
    "`infer`, journal": "infer journal.psv",
}


def seconds(args: argparse.Namespace, job: str, folder: Path) -> float:
    turns = []
    for _ in range(args.runs):
        for written in ("ours", "theirs", "output"):
            (folder / written).unlink(missing_ok=True)
        turns.append(run([str(args.flatproof), *job.split()], folder).seconds)
    return statistics.median(turns)


def print_table(args: argparse.Namespace) -> None:
    folders = [make_data(args.kit, args.data, x, args.error_rate) for x in args.sizes]
    print(f"\n| ms | {' | '.join(args.sizes)} |\n|---|" + "--:|" * len(folders))
    for name, job in JOBS.items():
        if args.only in name:
            cells = (f"{seconds(args, job, each) * 1000:,.0f}" for each in folders)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)

"""Times `send` to the mock, beside a plain zeep loop, and what a WSDL adds to check."""

import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from timing import Run, run

HERE = Path(__file__).resolve().parent
ZEEP_JOURNALS = 2_000


@dataclass(frozen=True)
class Job:
    name: str
    journals: int
    over_http: bool = True
    options: tuple[str, ...] = ()
    is_scattered: bool = False
    are_refused: bool = False


JOBS = (
    Job("over HTTP", 20_000),
    Job("over HTTP", 100_000),
    Job("over HTTP, with `--verify`", 20_000, options=("--verify",)),
    Job("over HTTP, lines scattered", 100_000, is_scattered=True),
    Job("over HTTP, every one refused", 100_000, are_refused=True),
    Job("with `--mock`", 100_000, over_http=False),
    Job("with `--mock`", 10, over_http=False),
)


def write_journals(path: Path, count: int, is_scattered: bool = False) -> None:
    rng = random.Random(1)
    lines = []
    for key in range(count):
        debits = [rng.randrange(1, 10**6) for _ in range(4)]
        for cents in debits:
            account = rng.randrange(6000, 7000)
            lines.append(f"J{key},{account},CC{cents % 90},{cents / 100:.2f},,Rent\n")
        lines.append(f"J{key},1000,CC1,,{sum(debits) / 100:.2f},Paid in full\n")
    if is_scattered:
        rng.shuffle(lines)
    path.write_text("".join(lines))


@contextmanager
def mock(flatproof: Path, folder: Path, refuses: bool = False) -> Iterator[str]:
    command = [str(flatproof), "mock", "--wsdl", "finance.wsdl.gz"]
    tenant = "version = 1\n" + ("ids.Currency_ID = ['EUR']" if refuses else "")
    (folder / "tenant.toml").write_text(tenant)
    with subprocess.Popen(
        [*command, "--tenant", "tenant.toml"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def time_send(flatproof: Path, folder: Path, job: Job) -> Run:
    for old in folder.glob("ledger*"):
        old.unlink()
    with mock(flatproof, folder, job.are_refused) as url:
        where = ["--endpoint", url] if job.over_http else ["--mock"]
        command = [str(flatproof), "send", "send.toml", "send.csv", "--ledger=ledger"]
        timed = run([*command, *where, *job.options], folder)
    expected = f"{job.journals:,} {'failed' if job.are_refused else 'succeeded'}"
    if expected not in (folder / "output").read_text():
        sys.exit(f"send {job.name}: expected {expected}")
    return timed


def zeep_rate(flatproof: Path, folder: Path) -> float:
    """Of its loop alone, while flatproof's times take in its start."""
    with mock(flatproof, folder) as url:
        wsdl = f"{url}/ccx/service/mock/Financial_Management/v30.0?wsdl"
        run(["/usr/bin/python3", str(HERE / "zeep_loop.py"), wsdl, "zeep.csv"], folder)
    return ZEEP_JOURNALS / float((folder / "output").read_text())


def wsdl_cost(flatproof: Path, folder: Path, runs: int) -> float:
    spec = (folder / "send.toml").read_text()
    (folder / "unmapped.toml").write_text(spec[: spec.index("[workday]")])
    write_journals(folder / "send.csv", 10)

    def seconds(name: str) -> float:
        return run([str(flatproof), "check", name, "send.csv"], folder).seconds

    return statistics.median(
        seconds("send.toml") - seconds("unmapped.toml") for _ in range(runs)
    )


def print_table(flatproof: Path, wsdl: Path, folder: Path, runs: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(wsdl, folder / "finance.wsdl.gz")
    shutil.copy(HERE / "send.toml", folder)
    os.environ.update(FLATPROOF_TOKEN="bench", no_proxy="127.0.0.1")
    write_journals(folder / "zeep.csv", ZEEP_JOURNALS)
    print(f"The WSDL adds {wsdl_cost(flatproof, folder, runs) * 1000:.0f} ms\n")
    print("| `send` | Journals | ms | A second | zeep, a second | Ratio | Peak MB |")
    print("|---|" + "--:|" * 6)
    for job in JOBS:
        write_journals(folder / "send.csv", job.journals, job.is_scattered)
        turns = [time_send(flatproof, folder, job) for _ in range(min(runs, 3))]
        seconds = statistics.median(turn.seconds for turn in turns)
        rate = job.journals / seconds
        cells = [
            job.name,
            f"{job.journals:,}",
            f"{seconds * 1000:,.0f}",
            f"{rate:,.0f}",
        ]
        if job is JOBS[0]:
            peer = statistics.median(zeep_rate(flatproof, folder) for _ in turns)
            cells += [f"{peer:,.0f}", f"{rate / peer:.1f}"]
        else:
            cells += ["", ""]
        peak = max(turn.peak_mb for turn in turns)
        print(f"| {' | '.join(cells)} | {peak:.0f} |", flush=True)

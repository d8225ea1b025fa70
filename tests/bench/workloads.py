"""The kit's three workloads, and how any check is set beside the peers'."""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

from timing import run

Tools = dict[str, list[str]]

HERE = Path(__file__).resolve().parent
WORKLOADS = ("workers.csv", "payroll.dat", "journal.psv")
ROWS = {"10KB": 80, "1MB": 8_000, "10MB": 80_000, "100MB": 800_000, "1GB": 8_000_000}


def make_data(kit: Path, root: Path, size: str, error_rate: float) -> Path:
    folder = root / f"{size}-{error_rate}"
    if not (folder / "expected.json").exists():
        options = [f"--rows={ROWS[size]}", f"--error-rate={error_rate}"]
        script = str(kit / "make_data.py")
        subprocess.run(
            [sys.executable, script, *options, f"--out={folder}"], check=True
        )
    for spec in HERE.glob("*.toml"):
        shutil.copy(spec, folder)
    return folder


def commands(args: argparse.Namespace, workload: str) -> Tools:
    stem = Path(workload).stem
    check = [str(args.flatproof), "check", f"{stem}.toml", workload]
    script = args.kit / "peers" / "duckdb" / f"{stem}.sql"
    polars = args.kit / "peers" / "check_polars.py"
    return {
        "json": [*check, "--format=json"],
        "text": check,
        "duckdb": [str(args.peers / "duckdb"), "-line", "-f", str(script)],
        "polars": [str(args.peers / "python"), "-B", str(polars), workload],
    }


def tally(counts: dict[str, int]) -> Counter[str]:
    """The kit names the two trailer figures apart; flatproof has one code for both."""
    total: Counter[str] = Counter()
    for code, count in counts.items():
        total["TRAILER_MISMATCH" if code.startswith("TRAILER_") else code] += count
    return +total


def counts_in(tool: str, output: Path) -> Counter[str]:
    if tool != "json":
        pairs = re.findall(r"^ *([A-Z_]+) = (\d+)$", output.read_text(), re.MULTILINE)
        return tally({code: int(count) for code, count in pairs})
    # Counted from the findings, one a line, so each must be there with its place.
    with output.open() as lines:
        findings = (json.loads(x.rstrip(",\n")) for x in lines if '"code"' in x[:12])
        return Counter(each["code"] for each in findings if each["line"])


def planted(folder: Path, workload: str) -> dict[str, int]:
    return dict(json.loads((folder / "expected.json").read_text())["errors"][workload])


def verify(tools: Tools, folder: Path, errors: dict[str, int]) -> None:
    """Exit unless every tool gives the expected counts. This also warms the cache."""
    checks = [(tool, command) for tool, command in tools.items() if tool != "text"]
    checks += [("json", [*tools["json"], f"--threads={count}"]) for count in (1, 5)]
    for tool, command in checks:
        run(command, folder)
        if (found := counts_in(tool, folder / "output")) != tally(errors):
            sys.exit(f"{' '.join(command)}: expected {errors}, got {dict(found)}")


def print_headings(*first: str) -> None:
    print(
        f"\n| {' | '.join(first)} | JSON ms | Text ms | DuckDB ms | Polars ms "
        "| JSON ratio | Text ratio | Peak MB |\n|---|" + "--:|" * (len(first) + 6)
    )


def print_row(first: list[str], tools: Tools, folder: Path, runs: int) -> None:
    # In turns, so that a slow spell of the machine falls on all alike.
    turns = [{tool: run(tools[tool], folder) for tool in tools} for _ in range(runs)]
    median = {
        tool: statistics.median(turn[tool].seconds for turn in turns) for tool in tools
    }
    peers = [median[tool] for tool in ("duckdb", "polars") if tool in median]
    cells = [
        *first,
        *(
            f"{median[tool] * 1000:,.0f}" if tool in median else ""
            for tool in ("json", "text", "duckdb", "polars")
        ),
        *(f"{min(peers) / median[x]:.1f}" if peers else "" for x in ("json", "text")),
        f"{max(turn['json'].peak_mb for turn in turns):.0f}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)


def megabytes(*files: Path) -> str:
    size = sum(file.stat().st_size for file in files) / 1e6
    return f"{size:,.0f}" if size > 0.5 else f"{size:.2f}"


def print_table(args: argparse.Namespace) -> None:
    print_headings("File", "MB")
    for size in args.sizes:
        folder = make_data(args.kit, args.data, size, args.error_rate)
        for workload in WORKLOADS:
            tools = commands(args, workload)
            verify(tools, folder, planted(folder, workload))
            first = [workload, megabytes(folder / workload)]
            print_row(first, tools, folder, args.runs)

#!/usr/bin/env python3
"""Time flatproof beside DuckDB and Polars, after checking that all three count right.

The workloads, their expected counts and the peers' checks come from the benchmark kit.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

import converting
import nacha
import other_commands
import sending
from timing import run

HERE = Path(__file__).resolve().parent
WORKLOADS = ("workers.csv", "payroll.dat", "journal.psv")
ROWS = {"1MB": 8_000, "100MB": 800_000, "1GB": 8_000_000}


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


def commands(args: argparse.Namespace, workload: str) -> dict[str, list[str]]:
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


def verify(tools: dict[str, list[str]], folder: Path, workload: str) -> None:
    """Exit unless every tool gives the expected counts. This also warms the cache."""
    errors = json.loads((folder / "expected.json").read_text())["errors"][workload]
    checks = [(tool, command) for tool, command in tools.items() if tool != "text"]
    checks += [("json", [*tools["json"], f"--threads={count}"]) for count in (1, 5)]
    for tool, command in checks:
        run(command, folder)
        if (found := counts_in(tool, folder / "output")) != tally(errors):
            sys.exit(f"{' '.join(command)}: expected {errors}, got {dict(found)}")


def table_row(tools: dict[str, list[str]], folder: Path, file: str, runs: int) -> str:
    # In turns, so that a slow spell of the machine falls on all alike.
    turns = [{tool: run(tools[tool], folder) for tool in tools} for _ in range(runs)]
    median = {
        tool: statistics.median(turn[tool].seconds for turn in turns) for tool in tools
    }
    peer = min(median["duckdb"], median["polars"])
    cells = [
        file,
        f"{(folder / file).stat().st_size / 1e6:,.0f}",
        folder.name.partition("-")[2],
        *(f"{median[tool] * 1000:,.0f}" for tool in tools),
        *(f"{peer / median[tool]:.1f}" for tool in ("json", "text")),
        f"{max(turn['json'].peak_mb for turn in turns):.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def compare_nacha(args: argparse.Namespace) -> str:
    """No peer checks NACHA, so it is set beside flatproof's own payroll workload."""
    folder = make_data(args.kit, args.data, "100MB", args.error_rates[0])
    with (folder / "nacha.ach").open("w", newline="") as out:
        nacha.write_file(out, 100)
    specs = {"payroll.dat": "payroll.toml", "nacha.ach": "nacha"}
    speeds: dict[str, list[float]] = {file: [] for file in specs}
    for _ in range(args.runs):
        for file, spec in specs.items():
            seconds = run([str(args.flatproof), "check", spec, file], folder).seconds
            speeds[file].append((folder / file).stat().st_size / 1e6 / seconds)
    if not (folder / "output").read_text().startswith("no findings"):
        sys.exit("the NACHA file should have no findings")
    payroll, ach = (statistics.median(speeds[file]) for file in specs)
    return f"NACHA {ach:,.0f} MB/s, payroll {payroll:,.0f} MB/s: {ach / payroll:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--flatproof", "--peers", "--kit", "--data"):
        parser.add_argument(name, type=lambda text: Path(text).resolve(), required=True)
    parser.add_argument("--sizes", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--error-rates", nargs="+", type=float, default=[0.001])
    parser.add_argument("--runs", type=int, default=7, help="default: %(default)s")
    args = parser.parse_args()
    if not (args.kit / "make_data.py").exists():
        sys.exit(f"The benchmark needs its kit of workloads and peers in {args.kit}")

    print(
        "| File | MB | Error rate | JSON ms | Text ms | DuckDB ms | Polars ms "
        "| JSON ratio | Text ratio | Peak MB |\n|---|" + "--:|" * 9
    )
    for size in args.sizes:
        for error_rate in args.error_rates:
            folder = make_data(args.kit, args.data, size, error_rate)
            for workload in WORKLOADS:
                tools = commands(args, workload)
                verify(tools, folder, workload)
                print(table_row(tools, folder, workload, args.runs), flush=True)
    for size in sorted({"1MB", "100MB"} & set(args.sizes)):
        folder = make_data(args.kit, args.data, size, 0.0)
        print()
        converting.print_table(args.flatproof, args.peers / "duckdb", folder, args.runs)
    if "100MB" in args.sizes:
        print(f"\n{compare_nacha(args)}\n")
        folder = make_data(args.kit, args.data, "100MB", args.error_rates[0])
        other_commands.print_table(args.flatproof, folder, args.runs)
        wsdl = args.kit.parent / "workday/wsdl/Financial_Management_v30.0.wsdl.gz"
        print()
        sending.print_table(args.flatproof, wsdl, args.data / "send", args.runs)


if __name__ == "__main__":
    main()

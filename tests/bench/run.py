#!/usr/bin/env python3
"""Time flatproof beside DuckDB and Polars, after checking that all three count right.

The workloads, their expected counts and the peers' checks come from the benchmark kit.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import converting
import failing
import other_commands
import scaling
import sending
import shapes
import workloads
from workloads import ROWS, make_data


def time_converting(args: argparse.Namespace) -> None:
    for size in ("1MB", "100MB"):
        folder = make_data(args.kit, args.data, size, 0.0)
        print()
        converting.print_table(args.flatproof, args.peers / "duckdb", folder, args.runs)


def time_watching(args: argparse.Namespace) -> None:
    sizes = ("1MB", "10MB", "100MB")
    folders = [make_data(args.kit, args.data, size, 0.0) for size in sizes]
    converting.print_delays(args.flatproof, folders, args.runs)


def time_others(args: argparse.Namespace) -> None:
    folder = make_data(args.kit, args.data, "100MB", args.error_rate)
    print()
    other_commands.print_table(args.flatproof, folder, args.runs)


def time_sending(args: argparse.Namespace) -> None:
    wsdl = args.kit.parent / "workday/wsdl/Financial_Management_v30.0.wsdl.gz"
    print()
    sending.print_table(args.flatproof, wsdl, args.data / "send", args.runs)


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "workloads": workloads.print_table,
    "shapes": shapes.print_table,
    "failing": failing.print_table,
    "scaling": scaling.print_table,
    "convert": time_converting,
    "watch": time_watching,
    "others": time_others,
    "send": time_sending,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--flatproof", "--peers", "--kit", "--data"):
        parser.add_argument(name, type=lambda text: Path(text).resolve(), required=True)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    sizes = ["10KB", "1MB", "100MB", "1GB"]
    parser.add_argument("--sizes", nargs="+", choices=ROWS, default=sizes)
    parser.add_argument("--only", default="", help="the shapes or jobs with this text")
    parser.add_argument("--error-rate", type=float, default=0.001)
    parser.add_argument("--runs", type=int, default=7, help="default: %(default)s")
    args = parser.parse_args()
    if not (args.kit / "make_data.py").exists():
        sys.exit(f"The benchmark needs its kit of workloads and peers in {args.kit}")
    for part in args.parts:
        PARTS[part](args)


if __name__ == "__main__":
    main()

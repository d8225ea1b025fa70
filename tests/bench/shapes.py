"""Times `check` on files of other shapes than the workloads', at about 100 MB."""

import argparse
import csv
import io
import json
import random
import shutil
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import made_shapes
import nacha
from workloads import Tools, commands, make_data, megabytes, planted
from workloads import print_headings, print_row, verify

CYRILLIC = "абвгдежзийклмнопрстуфхцчшщ"
TO_CYRILLIC = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())
LONG_PREFIX = "ACME-HOLDINGS/SUBLEDGER-PAYABLES/2025-01/"


def with_rows(text: str, change: Callable[[list[str]], str]) -> str:
    header, _, body = text.partition("\n")
    rows = csv.reader(io.StringIO(body, newline=""))
    return header + "\n" + "".join(change(row) + "\n" for row in rows)


def quoted(field: str) -> str:
    """Polars would take `""` for a value, so an empty field stays bare."""
    return '"' + field.replace('"', '""') + '"' if field else ""


def all_quoted(text: str) -> str:
    return with_rows(text, lambda row: ",".join(map(quoted, row)))


def cyrillic(text: str) -> str:
    """The names and the address, which is made as long as it may be."""

    def change(row: list[str]) -> str:
        row[13] = row[13].ljust(70, "x") if row[13] else ""
        for i in (1, 2, 3, 13):
            row[i] = row[i].translate(TO_CYRILLIC)
        return ",".join(quoted(x) if set(x) & set(',"\n') else x for x in row)

    return with_rows(text, change)


def scattered(text: str) -> str:
    header, *lines = text.splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    return header + "".join(lines)


def long_keys(text: str) -> str:
    header, *lines = text.splitlines(keepends=True)
    return header + "".join(x if x[0] == "|" else LONG_PREFIX + x for x in lines)


@dataclass(frozen=True)
class Variation:
    """A workload with the same faults, which the kit's peers can so still count."""

    name: str
    workload: str
    change: Callable[[str], str] = str
    encoding: str = "utf-8"
    is_piped: bool = False


VARIATIONS = (
    Variation("every field quoted", "workers.csv", all_quoted),
    Variation("mostly Cyrillic", "workers.csv", cyrillic),
    Variation("CRLF", "journal.psv", lambda text: text.replace("\n", "\r\n")),
    Variation("Windows-1252", "workers.csv", encoding="cp1252"),
    Variation("EBCDIC", "payroll.dat", encoding="cp037"),
    Variation("scattered journal lines", "journal.psv", scattered),
    Variation("keys of 50 bytes", "journal.psv", long_keys),
    Variation("a pipe", "payroll.dat", is_piped=True),
)


def after(start: str, command: list[str]) -> list[str]:
    return ["sh", "-c", f'{start} "$@"', "sh", *command]


def vary(args: argparse.Namespace, how: Variation, folder: Path) -> tuple[Tools, Path]:
    tools = commands(args, how.workload)
    is_encoded = how.encoding != "utf-8"
    file = folder / ("encoded" if is_encoded else how.workload)
    spec = folder / tools["text"][2]
    source = make_data(args.kit, args.data, "100MB", args.error_rate)
    if not file.exists():
        folder.mkdir(exist_ok=True)
        text = (source / how.workload).read_bytes().decode()
        file.write_bytes(how.change(text).encode(how.encoding, "replace"))
    shutil.copy(source / "cost_centers.csv", folder)
    spec.write_text(f"encoding = '{how.encoding}'\n{(source / spec.name).read_text()}")
    (folder / "planted").write_text(json.dumps(planted(source, how.workload)))

    for ours in ("json", "text"):
        tools[ours][3] = "-" if how.is_piped else file.name
        if how.is_piped:
            tools[ours] = after(f"cat {file.name} |", tools[ours])
    for peer in ("duckdb", "polars") if is_encoded else ():
        decode = f"iconv -f {how.encoding} -t utf-8 encoded > {how.workload} &&"
        tools[peer] = after(decode, tools[peer])
    if how.encoding == "cp1252":  # DuckDB reads the part of it that this file uses
        script = Path(tools["duckdb"][-1]).read_text()
        script = script.replace(f"'{how.workload}'", "'encoded', encoding = 'latin-1'")
        tools["duckdb"] = [str(args.peers / "duckdb"), "-line", "-c", script]
    return tools, file


def make(args: argparse.Namespace, shape: made_shapes.Shape, folder: Path) -> Tools:
    if not (folder / "planted").exists():
        folder.mkdir(exist_ok=True)
        (folder / "planted").write_text(json.dumps(shape.write(folder)))
    (folder / "spec.toml").write_text(f"version = 1\n{shape.spec}")
    files = sorted(file.name for file in folder.glob("*.csv"))
    check = [str(args.flatproof), "check", "spec.toml", *files]
    return {
        "json": [*check, "--format=json"],
        "text": check,
        "duckdb": [str(args.peers / "duckdb"), "-line", "-c", shape.sql],
        "polars": [str(args.peers / "python"), "-B", "-c", shape.polars],
    }


def batches(args: argparse.Namespace, folder: Path) -> Tools:
    """No peer checks NACHA."""
    if not (folder / "planted").exists():
        folder.mkdir(exist_ok=True)
        with (folder / "nacha.ach").open("w", newline="") as out:
            nacha.write_file(out, 100)
        (folder / "planted").write_text("{}")
    check = [str(args.flatproof), "check", "nacha", "nacha.ach"]
    return {"json": [*check, "--format=json"], "text": check}


def shapes(args: argparse.Namespace) -> Iterator[tuple[str, Path, Tools, list[Path]]]:
    def place(name: str) -> Path:
        return Path(args.data, "-".join(name.replace("`", "").lower().split()))

    for how in VARIATIONS:
        if args.only in how.name:
            tools, file = vary(args, how, place(how.name))
            yield how.name, file.parent, tools, [file]
    for shape in made_shapes.ALL:
        if args.only in shape.name:
            tools = make(args, shape, folder := place(shape.name))
            yield shape.name, folder, tools, list(folder.glob("*.csv"))
    if args.only in (name := "nested NACHA batches"):
        tools = batches(args, folder := place(name))
        yield name, folder, tools, [folder / "nacha.ach"]


def print_table(args: argparse.Namespace) -> None:
    print_headings("Shape", "MB")
    for name, folder, tools, files in shapes(args):
        verify(tools, folder, json.loads((folder / "planted").read_text()))
        print_row([name, megabytes(*files)], tools, folder, args.runs)

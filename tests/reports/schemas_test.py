"""Holds the JSON Schemas to what the program reads and writes."""

import json
import os
import re
import subprocess
import tempfile
import tomllib
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["FLATPROOF_BUILD"]) / "flatproof"
SPEC, REPORT = (
    json.loads((ROOT / f"reports/schemas/{name}.schema.json").read_text())
    for name in ("spec", "report")
)

# Has one of each kind of table that the schema defines, at these paths.
SAMPLE = """
version = 1
format = "delimited"
table = [{ name = "t", columns = [{ name = "a" }, "j"] }]
rule = [{ table = "t", column = "a", check = "REQUIRED" }]
allow = [{ code = "GAP", reason = "none" }]
reader.csv_format.columns = [{ name = "a" }]
extracts.plain.file = "rules/extracts/cost_centers.csv"
extracts.laid = { file = "fixtures/payroll/sound.dat", layout = "layouts/payroll.toml" }
derive = [
  { table = "t", key = "a", column = { name = "m" }, values = { x = "y" } },
  { table = "t", column = "e", expression = "a" },
]
[record]
table = "t"
key = "a"
child = [
  { table = "k", json = "j", columns = ["b"] },
  { table = "line", layout = "layouts/journal.toml", key = "journal_key" },
]
[workday]
wsdl = "rules/example.wsdl"
operation = "Submit_Accounting_Journal"
read_back = {}
[[workday.map]]
element = "Accounting_Journal_Data"
fields = [{ to = "Accounting_Journal_ID", column = "a" }]
"""
PATHS = {
    "table": "table 0",
    "column": "table 0 columns 0",
    "rule": "rule 0",
    "allow": "allow 0",
    "record": "record",
    "child_json": "record child 0",
    "child_file": "record child 1",
    "extract": "extracts plain",
    "extract_in_layout": "extracts laid",
    "derived_by_map": "derive 0",
    "derived_column": "derive 0 column",
    "derived_by_expression": "derive 1",
    "reader": "reader",
    "csv_format": "reader csv_format",
    "csv_column": "reader csv_format columns 0",
    "workday": "workday",
    "map": "workday map 0",
    "field": "workday map 0 fields 0",
    "read_back": "workday read_back",
}


def in_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k} = {in_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(in_toml, value)) + "]"
    return json.dumps(value)


def is_letter_case(error: Any) -> bool:
    """The program takes a word in any case; the schema offers the manual's."""
    words = error.validator_value if error.validator == "enum" else []
    return str(error.instance).lower() in map(str.lower, words)


def specs_in_transcripts() -> Iterator[tuple[str, str]]:
    """Those that a command of the case goes on to read with no complaint."""
    for case in sorted(ROOT.glob("tests/cases/*.txt")):
        files = {}
        for step in re.split(r"^(?=\$ |-- .* --$)", case.read_text(), flags=re.M):
            heading, _, body = step.partition("\n")
            match heading.split():
                case ["--", name, "--"]:
                    files[name] = body
                case ["$", command, name, *_] if name in files:
                    passes = "[01]" if command in ("check", "convert", "send") else "0"
                    is_spec = command not in ("test", "infer")
                    if is_spec and re.search(f"^exit {passes}$", body, re.M):
                        yield f"{case.name}: {name}", files.pop(name)


class Schemas(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ("layouts", "rules", "fixtures"):
            (self.folder / name).symlink_to(ROOT / name)

    def output_of(self, arguments: str) -> str:
        command = [str(PROGRAM), *arguments.split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return done.stdout + done.stderr

    def assert_valid(self, schema: Any, name: str, instance: Any) -> None:
        with self.subTest(name):
            errors = Draft7Validator(schema).iter_errors(instance)
            errors = (error for error in errors if not is_letter_case(error))
            self.assertEqual([(x.json_path, x.message) for x in errors], [])

    def test_what_the_program_reads_is_valid(self) -> None:
        Draft7Validator.check_schema(SPEC)
        paths = [*ROOT.glob("layouts/**/*.toml"), *ROOT.glob("rules/*.toml")]
        specs = [(x.name, x.read_text()) for x in paths] + list(specs_in_transcripts())
        self.assertGreater(len(specs), len(paths))
        for name, text in specs:
            self.assert_valid(SPEC, name, tomllib.loads(text.removeprefix("\ufeff")))

    def test_each_key_is_known_to_the_program_and_another_to_neither(self) -> None:
        tables = {k: v for k, v in SPEC["definitions"].items() if "properties" in v}
        self.assertEqual(set(tables), set(PATHS))
        self.assert_valid(SPEC, "sample", tomllib.loads(SAMPLE))
        for name, schema in {**tables, "top": SPEC}.items():
            spec = table = tomllib.loads(SAMPLE)
            for step in PATHS.get(name, "").split():
                table = table[int(step) if step.isdigit() else step]  # type: ignore
            self.assertFalse(self.is_valid_with(spec, table, "stray"), name)
            # The program names the first key that it does not know.
            for key in [*schema["properties"], "stray"]:
                if schema is not SPEC or key not in ("extends", "layout"):
                    table.setdefault(key, "csv")
            text = "".join(f"{k} = {in_toml(v)}\n" for k, v in spec.items())
            (self.folder / "spec.toml").write_text(text)
            with self.subTest(name):
                output = self.output_of("lint spec.toml")
                self.assertEqual(re.findall("unknown key `(.*)`", output), ["stray"])

    @staticmethod
    def is_valid_with(spec: Any, table: dict[str, Any], key: str) -> bool:
        table[key] = ""
        is_valid: bool = Draft7Validator(SPEC).is_valid(spec)
        del table[key]
        return is_valid

    def test_each_report_is_valid_and_each_member_is_in_one(self) -> None:
        Draft7Validator.check_schema(REPORT)
        (self.folder / "maps.toml").write_text(
            "version = 1\nlayout = 'layouts/journal.toml'\n"
            "derive = [{ key = 'company', column = 'c', values = { US01 = 'x' } }]"
        )
        (self.folder / "summed.toml").write_text(
            "version = 1\nextends = 'layouts/payroll.toml'\n[[table]]\n"
            "name = 'trailer'\n"
            "columns = [{ name = 'count', equals = 'sum(detail.pay_rate)' }]"
        )
        (self.folder / "short.dat").write_text("H20250131\nW1\nT00000001\n")
        seen: set[str] = set()
        for arguments in (
            "check summed.toml short.dat",
            "check rules/payroll.toml fixtures/payroll/broken.dat",
            "check maps.toml fixtures/journal/broken.psv",
            "lint fixtures/payroll/misreader.toml",
            "diff layouts/workers.toml rules/workers.toml fixtures/workers/broken.csv",
            "fuzz fixtures/payroll/misreader.toml --seed 1 --runs 20",
            "test fixtures/payroll/sound.toml --mutate",
            "send rules/journal_load.toml fixtures/load/january.psv --mock --verify",
        ):
            report = json.loads(self.output_of(f"{arguments} --format json"))
            self.assert_valid(REPORT, arguments, report)
            seen.update(report, report["summary"], *report["findings"])
        for schema in (REPORT, *map(REPORT["definitions"].get, ("finding", "summary"))):
            self.assertEqual(set(schema["properties"]) - seen, set())


if __name__ == "__main__":
    unittest.main()

"""Shapes that are no variation of a workload, each with its checks for the peers."""

import json
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

DECIMAL = r"-?[0-9]+(?:\.[0-9]+)?"
FAULT_RATE = 0.001

MakeRow = Callable[[random.Random], list[str]]
Fault = tuple[str, int, str]  # the code that a value gives in a column


@dataclass(frozen=True)
class Shape:
    name: str
    columns: dict[str, str]  # with their keys in the layout
    make_row: MakeRow
    faults: list[Fault]
    rows: int
    counts: dict[str, tuple[str, str]]  # by code: in SQL, and as a Polars expression
    rules: str = ""
    files: int = 1
    casts: tuple[str, str] = ("", "")  # likewise, of columns before they are counted

    def write(self, folder: Path) -> dict[str, int]:
        rng = random.Random(1)
        planted: Counter[str] = Counter()
        for number in range(self.files):
            with (folder / f"{number:04}.csv").open("w") as out:
                out.write(",".join(self.columns) + "\n")
                for _ in range(self.rows):
                    row = self.make_row(rng)
                    if rng.random() < FAULT_RATE:
                        code, column, value = rng.choice(self.faults)
                        row[column] = value
                        planted[code] += 1
                    out.write(",".join(row) + "\n")
        return planted

    @property
    def spec(self) -> str:
        columns = ", ".join(f"{{ name = '{x}', {y} }}" for x, y in self.columns.items())
        return (
            "format = 'delimited'\nheader_row = true\n"
            f"table = [{{ name = 'row', columns = [{columns}] }}]\n{self.rules}"
        )

    @property
    def sql(self) -> str:
        columns = ", ".join(f"{name}: 'VARCHAR'" for name in self.columns)
        counts = ", ".join(f'{x[0]} AS "{code}"' for code, x in self.counts.items())
        return (
            f"SELECT {counts} FROM (SELECT * {self.casts[0]} FROM read_csv('*.csv', "
            "auto_detect = false, header = true, quote = '\"', escape = '\"', "
            f"buffer_size = 4000000, columns = {{{columns}}}))"
        )

    @property
    def polars(self) -> str:
        counts = ", ".join(f"{code}={x[1]}" for code, x in self.counts.items())
        return (
            "import polars as pl\nfrom polars import col\n"
            f"schema = dict.fromkeys({list(self.columns)}, pl.String)\n"
            "rows = pl.scan_csv('*.csv', schema=schema)\n"
            f"rows = rows.with_columns({self.casts[1]})\n"
            f"for count in rows.select({counts}).collect(engine='streaming'):\n"
            "    print(count.name, '=', count.item())"
        )


def amount(rng: random.Random) -> str:
    return f"{rng.randrange(1, 10 ** rng.randint(3, 7)) / 100:.2f}"


def plain(name: str, thirds: int, rows: int, files: int = 1) -> Shape:
    """A third each of required text, amounts and codes."""
    texts, amounts, codes = ([f"{x}{i}" for i in range(thirds)] for x in "tac")

    def mismatches(names: list[str], pattern: str) -> tuple[str, str]:
        sql = (f"count_if(NOT regexp_full_match({x}, '{pattern}'))" for x in names)
        polars = f"~col({names}).str.contains(r'^(?:{pattern})$')"
        return " + ".join(sql), f"pl.sum_horizontal(({polars}).sum())"

    def make_row(rng: random.Random) -> list[str]:
        return [
            *(rng.choice(("Yes", "Northern", "n/a", "Jo Park")) for _ in texts),
            *(amount(rng) for _ in amounts),
            *(f"{rng.choice('ABC')}-{rng.randrange(10_000)}" for _ in codes),
        ]

    blanks = " + ".join(f"count(*) - count({name})" for name in texts)
    return Shape(
        name,
        dict.fromkeys(texts, "required = true")
        | dict.fromkeys(amounts, "type = 'decimal'")
        | dict.fromkeys(codes, "pattern = '[A-C]-[0-9]+'"),
        make_row,
        [("REQUIRED", 1, ""), ("TYPE", thirds, "1.2.3"), ("REGEX", -1, "D-1")],
        rows,
        {
            "REQUIRED": (blanks, f"pl.sum_horizontal(col({texts}).null_count())"),
            "TYPE": mismatches(amounts, DECIMAL),
            "REGEX": mismatches(codes, "[A-C]-[0-9]+"),
        },
        files=files,
    )


def conditions() -> Shape:
    def make_row(rng: random.Random) -> list[str]:
        hours, rate = rng.randrange(1, 60), rng.randrange(1000, 9000)
        cents = (rate, hours * rate, rng.randrange(hours * rate // 2))
        start = f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        return [
            rng.choice(("REG", "OT", "BON", "SICK")),
            str(hours),
            *(f"{each / 100:.2f}" for each in cents),
            start,
            "2025" + start[4:],
            f"CC{rng.randrange(1000):03}",
        ]

    # The same words are a condition in flatproof and in SQL.
    asserts = {
        ("true", "gross = hours * rate"): "g == h * r",
        ("kind in ('REG', 'OT')", "hours <= 60 and rate >= 10"): (
            "~k.is_in(['REG', 'OT']) | ((h <= 60) & (r >= 10))"
        ),
        ("kind = 'BON' or gross > 1000", "tax * 2 <= gross"): (
            "~((k == 'BON') | (g > 1000)) | (t * 2 <= g)"
        ),
        ("true", "ends >= starts"): "col('ends') >= col('starts')",
        ("kind != 'SICK'", "starts_with(center, 'CC')"): (
            "(k == 'SICK') | col('center').str.starts_with('CC')"
        ),
    }
    letters = dict(k="kind", h="hours", r="rate", g="gross", t="tax")
    binding = ", ".join(f"{letter}=col('{name}')" for letter, name in letters.items())
    failures = " + ".join(f"(~({test})).sum()" for test in asserts.values())
    numbers, dates = ["hours", "rate", "gross", "tax"], ["starts", "ends"]
    casts = [f"{x}::DECIMAL(9, 2) AS {x}" for x in numbers]
    casts += [f"{x}::DATE AS {x}" for x in dates]
    return Shape(
        "five `ASSERT`s under `when`",
        {"kind": "type = 'text'"}
        | dict.fromkeys(numbers, "type = 'decimal'")
        | dict.fromkeys(dates, "type = 'date'")
        | {"center": "type = 'text'"},
        make_row,
        [("ASSERT", 6, "2023-01-01"), ("ASSERT", 3, "999999.99")],
        1_900_000,
        {
            "ASSERT": (
                " + ".join(f"count_if(({x}) AND NOT ({y}))" for x, y in asserts),
                f"(lambda {binding}: {failures})()",
            )
        },
        "".join(
            f"[[rule]]\ncolumn = 'kind'\ncheck = 'ASSERT'\n"
            f'when = "{when}"\nparameter = "{test}"\n'
            for when, test in asserts
        ),
        casts=(
            f"REPLACE ({', '.join(casts)})",
            f"col({numbers}).cast(pl.Decimal(9, 2)), col({dates}).str.to_date('%F')",
        ),
    )


def json_cells() -> Shape:
    def cell(lines: list[dict[str, str]]) -> str:
        return '"' + json.dumps(lines).replace('"', '""') + '"'

    def make_row(rng: random.Random) -> list[str]:
        lines = [
            {"account": str(rng.randint(1000, 9999)), "amount": amount(rng)}
            for _ in range(rng.randint(1, 5))
        ]
        return [f"INV{rng.randrange(10**8):08}", cell(lines)]

    is_bad = f"NOT regexp_full_match(x.amount, '{DECIMAL}')"
    fields = "pl.List(pl.Struct(dict(account=pl.String, amount=pl.String)))"
    is_sound = f"struct.field('amount').str.contains(r'^(?:{DECIMAL})$')"
    return Shape(
        "JSON cells",
        {"invoice": "type = 'text'", "lines": "type = 'text'"},
        make_row,
        [("TYPE", 1, cell([{"account": "1000", "amount": "1,5"}]))],
        600_000,
        {
            "TYPE": (
                f"sum(len([x FOR x IN lines IF {is_bad}]))",
                f"(~col('lines').explode(empty_as_null=True).{is_sound}).sum()",
            )
        },
        "[record]\ntable = 'row'\n[[record.child]]\ntable = 'line'\njson = 'lines'\n"
        "columns = ['account', { name = 'amount', type = 'decimal' }]",
        casts=(
            """REPLACE (from_json(lines, '[{"amount": "VARCHAR"}]') AS lines)""",
            f"col('lines').str.json_decode({fields})",
        ),
    )


ALL = (
    plain("300 columns", 100, 50_000),
    conditions(),
    json_cells(),
    plain("5,000 small files", 4, 100, files=5_000),
)

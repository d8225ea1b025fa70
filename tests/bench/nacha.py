"""Writes a valid NACHA file: PPD batches of 50 to 2,000 entries, some with addenda."""

import random
from collections.abc import Iterator
from typing import TextIO

ODFI = "12345678"
COMPANY_ID = "1000000001"
ROW_BYTES = 95
HASH_MODULUS = 10**10
FILE_HEADER = (
    f"101 {ODFI}0{COMPANY_ID}2501150900A094101"
    f"{'EXAMPLE BANK':23}{'EXAMPLE COMPANY':31}\n"
)


def routing_number(rdfi: int) -> str:
    digits = f"{rdfi:08}"
    total = sum(
        int(digit) * weight for digit, weight in zip(digits, (3, 7, 1, 3, 7, 1, 3, 7))
    )
    return f"{digits}{-total % 10}"


def batch_sizes(rng: random.Random, entries: int) -> Iterator[int]:
    while entries > 0:
        size = max(50, min(rng.randint(50, 2000), entries))
        entries -= size
        yield size


def write_file(out: TextIO, megabytes: float) -> None:
    rng = random.Random(1)
    banks = [
        (rdfi, routing_number(rdfi))
        for rdfi in rng.sample(range(1_000_000, 33_000_000), 500)
    ]
    entries = max(1, int(megabytes * 1e6 / ROW_BYTES / 1.1))
    # Large files get smaller amounts, so that the totals fit their twelve digits.
    amounts = range(1, min(500_000, 10**12 // (entries + 50)))
    out.write(FILE_HEADER)
    batches = file_rows = file_hash = file_debits = file_credits = trace = 0
    for batches, size in enumerate(batch_sizes(rng, entries), 1):
        if trace + size >= 10**7:
            trace = 0
        rows: list[str] = []
        entry_hash = debits = credits = 0
        codes = rng.choices((22, 27, 32, 37), k=size)
        for code, (rdfi, routing), amount in zip(
            codes, rng.choices(banks, k=size), rng.choices(amounts, k=size)
        ):
            trace += 1
            entry_hash += rdfi
            if code % 10 < 5:
                credits += amount
            else:
                debits += amount
            has_addenda = rng.random() < 0.1
            serial = f"{trace:07}"
            rows.append(
                f"6{code}{routing}{trace * 7919 + 100_000:<17}{amount:010}"
                f"ID{serial}      RECEIVER {serial}        "
                f"{has_addenda:d}{ODFI}{serial}\n"
            )
            if has_addenda:
                rows.append(f"705{'INVOICE ' + serial:80}0001{serial}\n")
        out.write(
            f"5200{'EXAMPLE COMPANY':36}{COMPANY_ID}PPD{'PAYMENTS':16}"
            f"250116   1{ODFI}{batches:07}\n"
        )
        out.write("".join(rows))
        out.write(
            f"8200{len(rows):06}{entry_hash % HASH_MODULUS:010}"
            f"{debits:012}{credits:012}{COMPANY_ID}{'':25}{ODFI}{batches:07}\n"
        )
        file_rows += len(rows)
        file_hash += entry_hash
        file_debits += debits
        file_credits += credits
    lines = file_rows + 2 * batches + 2
    out.write(
        f"9{batches:06}{(lines + 9) // 10:06}{file_rows:08}"
        f"{file_hash % HASH_MODULUS:010}{file_debits:012}{file_credits:012}{'':39}\n"
    )
    out.write(("9" * 94 + "\n") * (-lines % 10))

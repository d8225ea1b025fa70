"""Sends what send.toml does, with zeep, and prints the seconds that its loop took."""

import csv
import itertools
import sys
import time
from typing import Any

import zeep


def ref(id_type: str, value: str) -> dict[str, Any]:
    return {"ID": [{"_value_1": value, "type": id_type}]}


def line(row: list[str]) -> dict[str, Any]:
    _, account, cost_center, debit, credit, memo = row
    return {
        "Ledger_Account_Reference": ref("Ledger_Account_ID", account),
        "Debit_Amount": debit or None,
        "Credit_Amount": credit or None,
        "Memo": memo,
        "Worktags_Reference": [ref("Cost_Center_Reference_ID", cost_center)],
    }


def main(wsdl_url: str, path: str) -> None:
    service = zeep.Client(wsdl_url).service  # type: ignore[no-untyped-call]
    start = time.perf_counter()
    with open(path, newline="") as file:
        for key, rows in itertools.groupby(csv.reader(file), lambda row: row[0]):
            journal = {
                "Accounting_Journal_ID": key,
                "Submit": True,
                "Company_Reference": ref("Company_Reference_ID", "US01"),
                "Currency_Reference": ref("Currency_ID", "USD"),
                "Ledger_Type_Reference": ref("Ledger_Type_ID", "ACTUALS"),
                "Accounting_Date": "2025-01-31",
                "Journal_Source_Reference": ref("Journal_Source_ID", "FEED"),
                "Journal_Entry_Line_Replacement_Data": [line(row) for row in rows],
            }
            service.Submit_Accounting_Journal(
                Accounting_Journal_Data=journal, Add_Only=True
            )
    print(time.perf_counter() - start)


main(*sys.argv[1:])

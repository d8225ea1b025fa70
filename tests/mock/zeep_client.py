"""Uses the mock through zeep, which knows only the WSDLs that the mock serves."""

import sys
from typing import Any

import zeep
from zeep.wsse.username import UsernameToken

URL, USER, PASSWORD = sys.argv[1:]


def service(name: str, password: str = PASSWORD) -> Any:
    wsdl = f"{URL}/ccx/service/acme/{name}?wsdl"
    login = UsernameToken(USER, password)  # type: ignore[no-untyped-call]
    return zeep.Client(wsdl, wsse=login).service  # type: ignore[no-untyped-call]


def ref(id_type: str, value: str) -> dict[str, Any]:
    return {"ID": [{"_value_1": value, "type": id_type}]}


def journal(account: str, amount: str) -> dict[str, Any]:
    return {
        "Accounting_Journal_ID": "Z1",
        "Submit": True,
        "Company_Reference": ref("Company_Reference_ID", "US01"),
        "Currency_Reference": ref("Currency_ID", "USD"),
        "Ledger_Type_Reference": ref("Ledger_Type_ID", "ACTUALS"),
        "Accounting_Date": "2025-01-31",
        "Journal_Source_Reference": ref("Journal_Source_ID", "FEED"),
        "Journal_Entry_Line_Replacement_Data": [
            {"Ledger_Account_Reference": ref("Ledger_Account_ID", each), side: amount}
            for each, side in (("1000", "Debit_Amount"), (account, "Credit_Amount"))
        ],
    }


def fault_of(call: Any, **arguments: Any) -> str:
    try:
        call(**arguments)
    except zeep.exceptions.Fault as fault:
        xpath = "" if fault.detail is None else fault.detail.findtext(".//{*}Xpath")
        return f"{fault.code} {fault.message} {xpath}".strip()
    return "no fault"


def main() -> None:
    finance = service("Financial_Management/v30.0")
    submit = finance.Submit_Accounting_Journal
    print(fault_of(submit, Accounting_Journal_Data=journal("9", "1")))
    saved = submit(Accounting_Journal_Data=journal("2000", "1"), Add_Only=True)
    print(fault_of(submit, Accounting_Journal_Data=journal("2000", "1"), Add_Only=True))
    submit(
        Accounting_Journal_Reference=saved.Accounting_Journal_Reference,
        Accounting_Journal_Data=journal("2000", "12345678901234567890.123456"),
    )
    wanted = {"JournalEntryReference": [ref("Accounting_Journal_ID", "Z1")]}
    found = finance.Get_Journals(Request_References=wanted).Response_Data[0]
    print(found.Journal_Entry[0].Journal_Entry_Data[0].Total_Ledger_Debits)

    integrations = service("Integrations/v33.1")
    page = integrations.Get_References(
        Request_Criteria={"Reference_ID_Type": "Ledger_Account_ID"},
        Response_Filter={"Page": 2, "Count": 1},
    )
    print(page.Response_Results.Total_Pages)
    print(page.Response_Data.Reference_ID[0].Reference_ID_Data.ID)

    started = finance.Import_Accounting_Journal(
        Accounting_Journal_Data=journal("9", "1")
    )
    process = {"Import_Process_Reference": started.Import_Process_Reference}
    state = integrations.Get_Import_Processes(Request_References=process)
    print(state.Response_Data.Import_Process[0].Import_Process_Data.Has_Messages)
    said = integrations.Get_Import_Process_Messages(Request_Criteria=process)
    message = said.Response_Data[0].Import_Process_Message[0]
    print(message.Import_Process_Message_Data.Line_Number)
    print(fault_of(service("Integrations/v33.1", "wrong").Get_References))


main()

// What Workday itself demands of a journal. Where public material shows its words, they are used.
#include <set>

#include "mock/scrutiny.hpp"
#include "value/text.hpp"

namespace flatproof::mock {
namespace {

constexpr const char* kLine = "Journal_Entry_Line_Replacement_Data";
constexpr std::size_t kMostLines = 1000;

Decimal amount(const Xml& line, const char* side) {
  const std::string_view text = trim(line.text_at(side));
  return text.empty() ? Decimal::of(0) : parse_number(text);
}

Decimal total(const Xml& journal, const char* side) {
  Decimal sum = Decimal::of(0);
  for (const Xml* line : journal.find_all(kLine)) sum = sum + amount(*line, side);
  return sum;
}

bool is_submitted(const Xml& journal) {
  return parse_boolean(journal.text_at("Submit")).value_or(false);
}

void scrutinise_line(const Xml& line, const std::string& xpath, Remarks& remarks) {
  const bool has_debit = amount(line, "Debit_Amount").units != 0;
  const bool has_credit = amount(line, "Credit_Amount").units != 0;
  const bool has_other = amount(line, "Quantity").units != 0 ||
                         amount(line, "Ledger_Debit_Amount").units != 0 ||
                         amount(line, "Ledger_Credit_Amount").units != 0;
  if (has_debit && has_credit)
    remarks.push_back(
        {Objection::validation, {"The Credit and Debit Amount both have values.", xpath}});
  if (!has_debit && !has_credit && !has_other)
    remarks.push_back(
        {Objection::validation, {"The Credit and Debit Amounts are both zero.", xpath}});
  std::set<std::string> types;
  std::size_t index = 0;
  for (const Xml* worktag : line.find_all("Worktags_Reference")) {
    const std::string& type = worktag->text_at("ID/type");
    ++index;
    // These name objects of many worktag types.
    const bool is_generic = type == "WID" || type.ends_with("Organization_Reference_ID");
    if (!is_generic && !types.insert(type).second)
      remarks.push_back({Objection::validation,
                         {"Only one worktag for each type is allowed for each document line.",
                          xpath_to(xpath, worktag->name, index)}});
  }
}

}  // namespace

void scrutinise_journal(const Tenant& tenant, const Xml& journal, const Object* before,
                        bool is_import, const std::string& xpath, Remarks& remarks) {
  const auto lines = journal.find_all(kLine);
  for (std::size_t i = 0; i < lines.size(); ++i)
    scrutinise_line(*lines[i], xpath_to(xpath, kLine, i + 1), remarks);
  const Xml* company = before != nullptr ? before->data.find("Company_Reference/ID") : nullptr;
  if (company != nullptr && company->text != journal.text_at("Company_Reference/ID"))
    remarks.push_back(
        {Objection::validation,
         {"The company of a journal cannot be changed.", xpath_to(xpath, "Company_Reference", 1)}});
  if (is_import) return;
  if (lines.size() > kMostLines)
    remarks.push_back({Objection::validation, {"A journal can have at most 1000 lines.", xpath}});
  if (is_submitted(journal) && total(journal, "Debit_Amount") != total(journal, "Credit_Amount"))
    remarks.push_back(
        {tenant.unbalanced, {"Journal may not be submitted unless it is balanced", xpath}});
}

void complete_journal(Object& journal) {
  Xml& data = journal.data;
  const char* sound = is_submitted(data) ? "POSTED" : "CREATED";
  data.children.push_back(wsdl::reference("Journal_Status_Reference", "Journal_Entry_Status_ID",
                                          journal.is_in_error ? "ERROR" : sound));
  data.add("Total_Ledger_Debits", to_string(total(data, "Debit_Amount")));
  data.add("Total_Ledger_Credits", to_string(total(data, "Credit_Amount")));
}

}  // namespace flatproof::mock

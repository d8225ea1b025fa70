// End to end on Workday's own WSDLs.
#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/support/workday.hpp"

namespace flatproof::tests {
namespace {

constexpr const char* kFinance = "Financial_Management_v30.0.wsdl.gz";
constexpr const char* kIntegrations = "Integrations_v33.1.wsdl";
constexpr const char* kPayroll = "Payroll_v44.1.wsdl.gz";

std::string replaced(std::string text, const std::string& old, const std::string& now) {
  REQUIRE(text.contains(old));
  return text.replace(text.find(old), old.size(), now);
}

/// The third of three records is refused, an answer is lost, and the corrected file completes it.
void check_story(const Feed& feed, const Names& wsdl_files, const std::string& ids,
                 const std::string& right, const std::string& place) {
  const Sandbox sandbox;
  Tenant tenant(
      fmt::format("ids = {{ {} }}\ntrouble = [{{ kind = 'drop_after', operation = '{}', at = 1 }}]",
                  ids, feed.operation),
      wsdl_files);
  feed.write(3);
  std::string broken = feed.data(3);
  write_file("data.csv", broken.replace(broken.rfind(right), right.size(), "NOPE"));
  CHECK(counts(send_to(tenant.url(), {"--calls", "1"})) == "pending 3");
  const nlohmann::json second = send_to(tenant.url());
  CHECK(counts(second) == "succeeded 2, failed 1");
  CHECK(places(second) == place);
  feed.write(3);
  const nlohmann::json third = send_to(tenant.url(), {"--verify"});
  CHECK(counts(third) == "succeeded 1, already_sent 2");
  CHECK(third["summary"]["verified"] == 3);
  CHECK(tenant.objects(feed.kind).size() == 3);
}

TEST_CASE("journals go end to end on the real WSDL") {
  const auto folder = shared("workday/wsdl");
  if (!folder) return;
  Feed feed = journals(GENERATE("Submit_Accounting_Journal", "Import_Accounting_Journal"));
  feed.spec =
      replaced(replaced(feed.spec, example_wsdl(), *folder / kFinance), "{ to = 'Submit',", R"(
    { to = 'Ledger_Type_Reference', value = 'ACTUALS', id_type = 'Ledger_Type_ID' },
    { to = 'Journal_Source_Reference', value = 'FEED', id_type = 'Journal_Source_ID' },
    { to = 'Journal_Entry_Memo', expression = "'From ' + key" }, { to = 'Submit',)");
  check_story(feed, {*folder / kFinance, *folder / kIntegrations},
              "Ledger_Account_ID = ['6100', '1000']", "1000", "VALIDATION@6:account");
}

TEST_CASE("payroll inputs go end to end on the real WSDL") {
  const auto folder = shared("workday/wsdl");
  if (!folder) return;
  Feed feed = payroll(GENERATE("Submit_Payroll_Input", "Import_Payroll_Input"), 100);
  feed.spec = replaced(feed.spec, example_wsdl(), *folder / kPayroll);
  check_story(feed, {*folder / kPayroll, *folder / kIntegrations},
              "Employee_ID = ['W1', 'W2', 'W3']", "W3", "VALIDATION@3:worker");
}

TEST_CASE("cost centers go end to end on the real WSDL") {
  const auto folder = shared("workday/wsdl");
  if (!folder) return;
  const Feed feed{
      "Put_Cost_Center", "Cost_Center",
      replaced(R"(version = 1
    format = 'delimited'
    table = [{ name = 'row', columns = ['id', 'name', 'subtype', { name = 'from', type = 'date', format = 'DD.MM.YYYY' }] }]
    record = { key = 'id' }
    [workday]
    wsdl = 'WSDL'
    operation = 'Put_Cost_Center'
    [[workday.map]]
    element = 'Cost_Center_Data'
    fields = [
      { to = 'Organization_Subtype_Reference', column = 'subtype', id_type = 'Organization_Subtype_ID' },
      { to = 'Effective_Date', column = 'from' },
      { to = 'Organization_Data/ID', column = 'id' },
      { to = 'Organization_Data/Organization_Name', column = 'name' },
      { to = 'Organization_Data/Availability_Date', column = 'from' }]
  )",
               "WSDL", *folder / kFinance),
      [](int) {
        return "C1,R&D <lab>,CC,31.01.2025\nC2,Sales,CC,01.02.2025\nC3,Café,CC,02.02.2025\n";
      }};
  check_story(feed, {*folder / kFinance}, "Organization_Subtype_ID = ['CC']", "CC",
              "VALIDATION@3:subtype");
}

TEST_CASE("an outside SOAP client can use the mock") {
  const auto folder = shared("workday/wsdl");
  if (!folder) return;
  const Sandbox sandbox;
  const Tenant tenant(
      "login = { user = 'z@acme', password = 'p' }\nids = { Ledger_Account_ID = ['1000', '2000'] }",
      {*folder / kFinance, *folder / kIntegrations});
  const Outcome outcome =
      shell("no_proxy=127.0.0.1 /usr/bin/python3 $R/tests/mock/zeep_client.py " + tenant.url() +
            " z@acme p");
  CHECK(outcome.err.empty());
  INFO(outcome.err);
  check_golden(root() / "tests" / "mock" / "zeep_client.txt", outcome.out);
}

}  // namespace
}  // namespace flatproof::tests

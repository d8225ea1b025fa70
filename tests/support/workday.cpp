#include "tests/support/workday.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace flatproof::tests {
namespace {

mock::Tenant tenant_of(const std::string& toml) {
  write_file("tenant.toml", "version = 1\n" + toml);
  return mock::load_tenant("tenant.toml");
}

std::string start_of_spec(const std::string& columns, const std::string& record,
                          const std::string& operation) {
  return fmt::format(
      "version = 1\nformat = 'delimited'\ntable = [{{ name = 'row', columns = [{}] }}]\nrecord = "
      "{{ {} }}\n"
      "[workday]\nwsdl = '{}'\noperation = '{}'\n",
      columns, record, example_wsdl(), operation);
}

std::function<std::string(int)> repeated(const std::string& pattern) {
  return [pattern](int records) {
    std::string text;
    for (int number = 1; number <= records; ++number)
      text += fmt::format(fmt::runtime(pattern), number);
    return text;
  };
}

}  // namespace

std::string example_wsdl() { return root() / "rules" / "example.wsdl"; }

Tenant::Tenant(const std::string& toml, const Names& wsdl_files)
    : store_("", {}),
      workday_(wsdl_files, tenant_of(toml), store_),
      server_(workday_, 0),
      thread_([this] { server_.run(); }) {
  setenv("FLATPROOF_USER", kUser, 1);
  setenv("FLATPROOF_PASSWORD", kPassword, 1);
  unsetenv("FLATPROOF_TOKEN");
}

Tenant::~Tenant() {
  server_.stop();
  thread_.join();
}

void Feed::write(int records) const {
  write_file("spec.toml", spec);
  write_file("data.csv", data(records));
}

Feed journals(const std::string& operation, bool maps_id) {
  return {operation, "Accounting_Journal",
          start_of_spec("'key', 'account', 'debit', 'credit'",
                        "table = 'journal', key = 'key', grouped_from = 'row'", operation) +
              "[[workday.map]]\nelement = 'Accounting_Journal_Data'\nfields = [\n" +
              (maps_id ? "{ to = 'Accounting_Journal_ID', column = 'key' }," : "") + R"(
    { to = 'Submit', value = true },
    { to = 'Company_Reference', value = 'US01', id_type = 'Company_Reference_ID' },
    { to = 'Currency_Reference', value = 'USD', id_type = 'Currency_ID' },
    { to = 'Accounting_Date', value = '2025-01-31' }]
    [[workday.map]]
    table = 'row'
    element = 'Accounting_Journal_Data/Journal_Entry_Line_Replacement_Data'
    fields = [
    { to = 'Ledger_Account_Reference', column = 'account', id_type = 'Ledger_Account_ID' },
    { to = 'Debit_Amount', column = 'debit' }, { to = 'Credit_Amount', column = 'credit' }]
  )",
          repeated("J{0},6100,{0}.50,\nJ{0},1000,,{0}.50\n")};
}

Feed payroll(const std::string& operation, int records_per_call) {
  return {operation, "Payroll_Input",
          start_of_spec("'key', 'worker', 'amount'", "key = 'key'", operation) +
              fmt::format("records_per_call = {}\n", records_per_call) +
              (operation.starts_with("Import")
                   ? "[[workday.map]]\nfields = [{ to = 'Default_Batch_ID', value = 'B1' }]"
                   : "") +
              R"(
    [[workday.map]]
    element = 'Payroll_Input_Data'
    fields = [
    { to = 'Start_Date', value = '2025-01-01' },
    { to = 'Worker_Reference', column = 'worker', id_type = 'Employee_ID' },
    { to = 'Earning_Reference', value = 'BONUS', id_type = 'Earning_Code' },
    { to = 'Amount', column = 'amount' }]
  )",
          repeated("P{0},W{0},{0}.25\n")};
}

Feed visits() {
  return {"Put_Site_Visit", "Site_Visit",
          start_of_spec("'site', 'score'", "key = 'site'", "Put_Site_Visit") + R"(
    [[workday.map]]
    element = 'Site_Visit_Data'
    fields = [{ to = 'Site', column = 'site' }, { to = 'Reading_Data/Score', column = 'score' }]
  )",
          repeated("S{0},{0}\n")};
}

nlohmann::json send_to(const std::string& url, const Names& more) {
  Names arguments{"send",     "spec.toml", "data.csv", "--endpoint", url,
                  "--ledger", "ledger",    "--format", "json"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  const Outcome outcome = run(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status < 2);
  return nlohmann::json::parse(outcome.out);
}

std::string counts(const nlohmann::json& report) {
  Names parts;
  for (const char* name : {"succeeded", "already_sent", "failed", "waiting", "pending"}) {
    if (const int count = report["summary"][name]; count > 0)
      parts.push_back(fmt::format("{} {}", name, count));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string places(const nlohmann::json& report) {
  Names parts;
  for (const nlohmann::json& each : report["findings"]) {
    parts.push_back(
        fmt::format("{}@{}{}", each["code"].get<std::string>(), each["line"].get<int>(),
                    each["column"].is_null() ? "" : ":" + each["column"].get<std::string>()));
  }
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace flatproof::tests

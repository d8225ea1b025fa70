#include "deliver/ledger.hpp"

#include <absl/strings/str_replace.h>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/workday.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

Outcome rehearse(const std::string& ledger = "ledger") {
  return run({"send", "spec.toml", "data.csv", "--mock", "--ledger", ledger, "--format", "json"});
}

TEST_CASE("a ledger belongs to one endpoint, and to one run at a time") {
  const Sandbox sandbox;
  Tenant tenant;
  journals().write(1);
  CHECK(rehearse().status == 0);
  CHECK((fs::status("ledger").permissions() & (fs::perms::group_all | fs::perms::others_all)) ==
        fs::perms::none);
  CHECK_THAT(
      run({"send", "spec.toml", "data.csv", "--ledger", "ledger", "--endpoint", tenant.url()}).err,
      Contains("belongs to the built-in mock"));
  CHECK(tenant.objects("Accounting_Journal").empty());
  const deliver::Ledger held("ledger");
  CHECK_THAT(rehearse().err, Contains("in use"));
  CHECK_THAT(shell("$F send spec.toml data.csv --mock --ledger ledger").err, Contains("in use"));
}

TEST_CASE("a file that is no ledger is left as it is, and no output replaces a ledger") {
  const Sandbox sandbox;
  journals().write(1);
  CHECK(rehearse("data.csv").status == 2);
  CHECK(read_file("data.csv") == journals().data(1));
  write_file("empty", "");
  CHECK(run({"history", "--ledger", "empty"}).status == 2);
  CHECK(read_file("empty").empty());
  CHECK(rehearse().status == 0);
  CHECK_THAT(rehearse("ledger.mock").err, Contains("not flatproof's ledger"));
  for (const char* option : {"--output", "--results", "--requests", "--waiting"})
    CHECK_THAT(
        run({"send", "spec.toml", "data.csv", "--mock", "--ledger", "ledger", option, "ledger"})
            .err,
        Contains("would overwrite"));
}

TEST_CASE("a record is the same after a spreadsheet has sorted its rows and dropped its zeros") {
  const Sandbox sandbox;
  journals().write(2);
  CHECK(rehearse().status == 0);
  write_file("data.csv", "J2,1000,,2.5\nJ1,1000,,1.5\nJ1,6100,1.5,\nJ2,6100,2.500,\n");
  CHECK(counts(nlohmann::json::parse(rehearse().out)) == "already_sent 2");
}

TEST_CASE("a key is the same in any order of its columns and any spelling of its numbers") {
  const Sandbox sandbox;
  const auto write_spec = [](const std::string& key) {
    const std::string spec = payroll("Submit_Payroll_Input", 9).spec;
    write_file("spec.toml", "version = 1\nformat = 'delimited'\nrecord = { key = " + key +
                                " }\ntable = [{ name = 'row', columns = [{ name = 'key', type = "
                                "'integer' }, 'worker', 'amount'] }]\n" +
                                spec.substr(spec.find("[workday]")));
  };
  write_spec("['key', 'worker']");
  write_file("data.csv", "007,W1,5\n7,W1,5\n");
  CHECK(places(nlohmann::json::parse(rehearse().out)) == "DUPLICATE@2");
  write_spec("['worker', 'key']");
  write_file("data.csv", "7,W1,5\n");
  CHECK(counts(nlohmann::json::parse(rehearse().out)) == "already_sent 1");
}

TEST_CASE("a sensitive key is found by its real values, in the order in which the spec has them") {
  const Sandbox sandbox;
  write_file("spec.toml",
             absl::StrReplaceAll(payroll("Submit_Payroll_Input", 9).spec,
                                 {{"key = 'key'", "key = ['worker', 'key']"},
                                  {"['key',", "[{ name = 'key', sensitive = true },"}}));
  write_file("data.csv", "111-22,W1,5\n333-44,W1,5\n");
  CHECK(rehearse().status == 0);
  CHECK_THAT(run({"history", "--ledger", "ledger", "W1, 333-44"}).out, Contains("\n1 record sent"));
}

TEST_CASE("an ID is taken even where it is the same as its holder's key") {
  const Sandbox sandbox;
  write_file(
      "spec.toml",
      absl::StrReplaceAll(payroll("Submit_Payroll_Input", 9).spec,
                          {{"'amount'] }", "'amount', 'id'] }"},
                           {"{ to = 'Start_Date'",
                            "{ to = 'Payroll_Input_ID', column = 'id' }, { to = 'Start_Date'"}}));
  write_file("data.csv", "A,W1,100,A\n");
  CHECK(rehearse().status == 0);
  write_file("data.csv", "B,W2,999,A\n");
  CHECK(places(nlohmann::json::parse(rehearse().out)) == "DUPLICATE@1:id");
}

TEST_CASE("a time that is worked out from one with a zone goes as UTC") {
  const Sandbox sandbox;
  Tenant tenant;
  write_file("spec.toml",
             absl::StrReplaceAll(visits().spec,
                                 {{"'score'] }", "'score', { name = 'at', type = 'datetime' }] }"},
                                  {"{ to = 'Site',",
                                   "{ to = 'Started', expression = 'at + 1' }, { to = 'Site',"}}));
  write_file("data.csv", "S1,1,2025-01-31T20:30:00-08:00\n");
  CHECK(counts(send_to(tenant.url())) == "succeeded 1");
  CHECK(tenant.objects("Site_Visit").at(0).data.text_at("Started") == "2025-02-02T04:30:00Z");
}

TEST_CASE("a key in two files of one run is sent once") {
  const Sandbox sandbox;
  journals().write(30);
  CHECK(
      counts(nlohmann::json::parse(
          run({"send", "spec.toml", "data.csv", "data.csv", "--mock", "--format", "json"}).out)) ==
      "succeeded 30, already_sent 30");
}

// The stored files hold the first run of the demo. They must never be made again.
TEST_CASE("a ledger and a mock's state of version 1 go on where they left off") {
  const Sandbox sandbox;
  for (const char* file : {"v1.ledger", "v1.ledger.mock"})
    fs::copy(root() / "tests" / "deliver" / file, ".");
  const Outcome outcome =
      run({"send", root() / "rules/journal_load.toml", root() / "fixtures/load/corrected.psv",
           "--mock", "--ledger", "v1.ledger", "--verify"});
  CHECK_THAT(outcome.out,
             Contains("3 succeeded, 1 already sent, 0 failed") && Contains("the same: 4 records"));

  const auto records = nlohmann::json::parse(
      run({"history", "--ledger", "v1.ledger", "--format", "json", "JE-1003"}).out)["records"];
  REQUIRE(records.size() == 1);
  CHECK(records[0]["outcome"] == "succeeded");
  CHECK(records[0]["attempts"].size() == 2);
  CHECK(records[0]["attempts"][0]["outcome"] == "error");
  CHECK(records[0]["attempts"][0]["file"] == "fixtures/load/january.psv");
}

}  // namespace
}  // namespace flatproof::tests

#include "tests/support/workday.hpp"

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "deliver/soap.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

constexpr const char* kPath = "/ccx/service/acme/Example/v1.0";

std::string visit(const std::string& content) {
  return deliver::envelope(fmt::format("<wd:Put_Site_Visit_Request><wd:Site_Visit_Data>{}</"
                                       "wd:Site_Visit_Data></wd:Put_Site_Visit_Request>",
                                       content),
                           "urn:com.workday/bsvc");
}

TEST_CASE("the mock refuses what the schema does, in Workday's words and with an XPath") {
  const std::string site = "<wd:Site>A</wd:Site>";
  const std::string reading = "<wd:Reading_Data><wd:Score>1</wd:Score></wd:Reading_Data>";
  const auto [content, words, xpath] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {site, "Element Content 'Reading_Data' is required, on internal element 'Site Visit Data'",
       ""},
      {reading, "Element Content 'Site' is required", "/wd:Reading_Data[1]"},
      {site + "<wd:Mood/>" + reading,
       "Invalid Subelement Mood-urn:com.workday/bsvc for element Site_Visit_Data", "/wd:Mood[1]"},
      {site + "<wd:Weather>Hail</wd:Weather>" + reading, "'Hail' is not an element of the set",
       "/wd:Weather[1]"},
      {site + reading + "<wd:Reading_Data><wd:Score>1.25</wd:Score></wd:Reading_Data>",
       "fractionDigits", "/wd:Reading_Data[2]/wd:Score[1]"},
      {site + "<wd:Reading_Data><wd:Score>1234567890123456789012345</wd:Score></wd:Reading_Data>",
       "not a valid value", "/wd:Reading_Data[1]/wd:Score[1]"},
  }));
  const Sandbox sandbox;
  Tenant tenant;
  const deliver::Reply reply = tenant.workday().answer({kPath, visit(content)});
  const deliver::Answer answer = interpret(reply, "");
  CHECK(reply.status == 500);
  REQUIRE(answer.kind == deliver::Answer::Kind::invalid);
  CHECK_THAT(answer.complaints[0].message, Contains(words));
  CHECK(answer.complaints[0].xpath ==
        "/wd:Put_Site_Visit_Request[1]/wd:Site_Visit_Data[1]" + xpath);
  CHECK(tenant.objects("Site_Visit").empty());
}

TEST_CASE(
    "the mock saves only a sound request, to its own service, that is not just to be validated") {
  const Sandbox sandbox;
  Tenant tenant;
  mock::Workday& workday = tenant.workday();
  const std::string sound =
      visit("<wd:Site>A</wd:Site><wd:Reading_Data><wd:Score>1</wd:Score></wd:Reading_Data>");
  CHECK(workday.answer({"/ccx/service/acme/Other/v1.0", sound}).status == 404);
  CHECK_THAT(workday.answer({"/ccx/service/acme/Example/v9.9", sound}).body,
             Contains("Invalid request service version"));
  CHECK_THAT(workday.answer({kPath, deliver::envelope("<wd:Hire_Request/>", "urn:x")}).body,
             Contains("Element not found=Hire_Request"));
  CHECK_THAT(
      workday.answer({kPath, "<!DOCTYPE a [<!ENTITY x SYSTEM 'tenant.toml'>]><a>&x;</a>"}).body,
      Contains("DOCTYPE"));
  for (const char* junk : {"", "{}", "<a/>", "<Envelope><Body/></Envelope>"})
    CHECK(workday.answer({kPath, junk}).status == 500);
  CHECK(workday.answer({kPath, sound, "", true}).status == 200);
  CHECK(tenant.objects("Site_Visit").empty());
  CHECK(workday.answer({kPath, sound}).status == 200);
  CHECK(tenant.objects("Site_Visit").size() == 1);
}

TEST_CASE("the mock command prints its URL first, and fetch pages through what it lists") {
  const Sandbox sandbox;
  std::string ids = "id\n";
  for (int i = 0; i < 2500; ++i) ids += fmt::format("{:05}\n", i);
  write_file("all.csv", ids);
  write_file("tenant.toml", "version = 1\nids.Employee_ID = { file = 'all.csv' }");
  write_file(
      "spec.toml",
      payroll("Submit_Payroll_Input", 1).spec +
          "[extracts.workers]\nfile = 'new/workers.csv'\nid_type = 'Employee_ID'\ncolumn = 'id'");
  const Outcome outcome = shell(
      "mkfifo said; $F mock --wsdl $R/rules/example.wsdl --port 0 --tenant tenant.toml >said & "
      "read url <said; "
      "$F mock --wsdl $R/rules/example.wsdl --port ${url##*:}; "
      "FLATPROOF_TOKEN=t $F fetch spec.toml --endpoint $url; kill $!");
  CHECK(outcome.out == "new/workers.csv: 2,500 IDs\n");
  CHECK_THAT(outcome.err, Contains("cannot listen on port"));
  CHECK(read_file("new/workers.csv") == ids);
}

TEST_CASE("fetch keeps the heading that an extract has") {
  const Sandbox sandbox;
  write_file("tenant.toml", "version = 1\nids.Employee_ID = ['W2']");
  write_file("workers.csv", "worker\nW1\n");
  write_file("spec.toml", payroll("Submit_Payroll_Input", 1).spec +
                              "[extracts.workers]\nfile = 'workers.csv'\nid_type = 'Employee_ID'");
  CHECK(run({"fetch", "spec.toml", "--mock", "--tenant", "tenant.toml"}).status == 0);
  CHECK(read_file("workers.csv") == "worker\nW2\n");
}

TEST_CASE("import messages are paged, and each finds its record") {
  const Sandbox sandbox;
  Tenant tenant("ids = { Employee_ID = ['W700'] }");
  payroll("Import_Payroll_Input", 1500).write(1500);
  const nlohmann::json report = send_to(tenant.url());
  CHECK(counts(report) == "succeeded 1, failed 1499");
  CHECK(report["findings"][1498]["value"] == "W1500");
}

TEST_CASE("a rehearsal prints the same however many calls go at a time") {
  const Sandbox sandbox;
  write_file(
      "tenant.toml",
      "version = 1\nrule = [{ element = 'Debit_Amount', refuses = '.*7.50', answer = 'error' }]");
  journals().write(300);
  const auto output = [](const char* calls) {
    const Outcome outcome = run({"send", "spec.toml", "data.csv", "--mock", "--tenant",
                                 "tenant.toml", "--calls", calls, "--results", "results"});
    return outcome.out + read_file("results");
  };
  CHECK_THAT(output("1"), Contains("270 succeeded"));
  CHECK(output("1") == output("7"));
}

}  // namespace
}  // namespace flatproof::tests

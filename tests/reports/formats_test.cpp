#include <set>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

/// A spec with an error for any word in its first column, and a warning for one in its second.
struct Words : Sandbox {
  Words() {
    unsetenv("GITHUB_STEP_SUMMARY");
    write_file(
        "spec.toml",
        "version = 1\nformat = 'delimited'\ntable = [{ name = 't', columns = [{ name = 'a', type = "
        "'integer' }, 'b'] }]\n"
        "rule = [{ column = 'b', check = 'TYPE', parameter = 'integer', severity = 'warning' }]\n");
  }
};

std::string report(const std::string& data, const std::string& format, const Names& more = {}) {
  write_file("my data.csv", data);
  Names command{"check", "spec.toml", "my data.csv", "--format", format};
  command.insert(command.end(), more.begin(), more.end());
  return run(command).out;
}

std::vector<Names> commands_that_report() {
  const auto at = [](const char* path) { return (root() / path).string(); };
  return {{"check", at("rules/journal.toml"), at("fixtures/journal/broken.psv")},
          {"check", "nacha", at("fixtures/builtin/nacha.txt")},
          {"lint", at("fixtures/payroll/misreader.toml")},
          {"diff", at("layouts/workers.toml"), at("rules/workers.toml"),
           at("fixtures/workers/broken.csv")},
          {"fuzz", at("fixtures/payroll/misreader.toml"), "--seed", "1", "--runs", "20"},
          {"test", at("fixtures/payroll/sound.toml")},
          {"send", at("rules/journal_load.toml"), at("fixtures/load/january.psv"), "--mock",
           "--tenant", at("fixtures/load/tenant.toml")}};
}

Outcome run_in(const char* format, Names command) {
  command.insert(command.end(), {"--format", format});
  return run(command);
}

TEST_CASE("every command gives the same findings and status in every format") {
  const Words words;
  for (const Names& command : commands_that_report()) {
    const Outcome plain = run_in("json", command);
    const std::size_t findings = Json::parse(plain.out)["findings"].size();
    std::map<std::string, std::string> out;
    for (const char* format : {"csv", "junit", "sarif", "github", "html"}) {
      const Outcome outcome = run_in(format, command);
      CHECK(outcome.status == plain.status);
      out[format] = outcome.out;
    }
    INFO(command[0] << "\n" << out["junit"]);
    CHECK(split(out["csv"], '\n').size() == findings + 1);
    CHECK(Json::parse(out["sarif"])["runs"][0]["results"].size() == findings);
    CHECK(std::ranges::count_if(split(out["github"], '\n'), [](auto& line) {
            return line.starts_with("::");
          }) == static_cast<std::ptrdiff_t>(findings));
    CHECK_THAT(out["html"], Contains(plain.status == 1 ? "<h1>Failed" : "<h1>Passed"));
    CHECK_NOTHROW(wsdl::parse_xml(out["junit"]));
    CHECK((out["junit"].contains("<failure")) == (plain.status == 1));
  }
}

TEST_CASE("SARIF is valid by its own schema") {
  const auto schema = shared("schemas/sarif-2.1.0.json");
  if (!schema) return;
  const Words words;
  std::string instances;
  for (const Names& command : commands_that_report()) {
    const std::string name = fmt::format("{}.sarif", instances.size());
    write_file(name, run_in("sarif", command).out);
    instances += " -i " + name;
  }
  const Outcome outcome =
      shell(fmt::format("/usr/bin/python3 -m jsonschema{} '{}'", instances, schema->string()));
  INFO(outcome.out << outcome.err);
  CHECK(outcome.status == 0);
}

TEST_CASE(
    "SARIF keeps within GitHub's limit, errors first, with fingerprints that outlast moved lines") {
  const Words words;
  const auto results = [](const std::string& data) {
    return Json::parse(report(data, "sarif"))["runs"][0]["results"];
  };
  std::string data;
  for (int row = 0; row < 6000; ++row) data += "1,x\n";
  const Json many = results(data + "x,1\n");
  CHECK(many.size() == 5000);
  CHECK(many[0]["level"] == "error");
  CHECK(many[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20data.csv");
  CHECK_THAT(report(data, "sarif"), Contains("leave out 1,000 findings"));
  std::set<Json> fingerprints;
  for (const Json& result : many) fingerprints.insert(result["partialFingerprints"]);
  CHECK(fingerprints.size() == many.size());
  CHECK(results("x,1\n")[0]["partialFingerprints"] == many[0]["partialFingerprints"]);
}

TEST_CASE("the formats of CI show shapes, unless values are asked for") {
  const Words words;
  const Names send = commands_that_report().back();
  REQUIRE_THAT(run_in("json", send).out, Contains("6301"));
  for (const char* format : {"junit", "sarif", "github"}) {
    CHECK_THAT(report("Quux7,1\n", format), Contains("Xxxx9") && !Contains("Quux"));
    CHECK_THAT(report("Quux7,1\n", format, {"--show-values"}), Contains("Quux7"));
    CHECK_THAT(run_in(format, send).out, !Contains("6301"));
  }
}

TEST_CASE("data stays text in every format") {
  const Words words;
  holds(fewer_if_sanitized(200), [] {
    const std::string value = *text_of({"=", "@", "<", "&", "]]>", "\"\"", "\n", "::", "%0A", "##[",
                                        "\x01", "\uFFFF", "\xFF", "é", ",", "\t"},
                                       0.1);
    const std::string data = "\"" + value + "x\",1\n";
    static_cast<void>(wsdl::parse_xml(report(data, "junit", {"--show-values"})));
    RC_ASSERT(Json::parse(report(data, "sarif", {"--show-values"}))["runs"][0]["results"].size() ==
              1U);
    RC_ASSERT(split(report(data, "github", {"--show-values"}), '\n').size() == 2U);
    RC_ASSERT(report("\"" + value + "<script>\",1\n", "html").find("<script") == std::string::npos);
    const std::string csv = report(data, "csv");
    RC_ASSERT(split(csv, '\n').size() == 2U);
    RC_ASSERT(!value.starts_with('=') || !is_utf8(value) || csv.contains(",\"'="));
  });
}

TEST_CASE("the page has the totals, the row under its columns, and each record's outcome") {
  const Words words;
  const std::string payroll = run_in("html", {"check", root() / "rules/payroll.toml",
                                              root() / "fixtures/payroll/broken.dat"})
                                  .out;
  CHECK_THAT(payroll,
             Contains(R"(<td>trailer.count</td><td>4</td><td>3</td><td class="outcome differs">)"));
  CHECK_THAT(
      payroll,
      Contains(
          R"(>....+...10</span><span class="text">W100003<i>···</i></span><span class="name">worker_id<br>1–10<)"));
  CHECK_THAT(payroll, !Contains("NÚÑEZ"));
  CHECK_THAT(run_in("html", commands_that_report()[1]).out, Contains("file_control.entry_hash") &&
                                                                Contains("outcome agrees") &&
                                                                !Contains("outcome differs"));
  CHECK_THAT(run_in("html", commands_that_report().back()).out,
             Contains("<td>Workday rejected</td><td>2</td>") && Contains("outcome succeeded") &&
                 Contains("outcome failed") && Contains("outcome waiting"));
}

TEST_CASE("the page stays small, however many rows fail") {
  const Words words;
  std::string data;
  for (int row = 0; row < 100'000; ++row) data += "x,y\n";
  const std::string page = report(data, "html");
  CHECK(page.size() < 50'000);
  CHECK_THAT(page, Contains("<b>100,000</b>") && Contains("And 99,950 more."));
}

TEST_CASE("each run adds to GitHub's step summary") {
  const Words words;
  setenv("GITHUB_STEP_SUMMARY", "summary.md", 1);
  report("1,1\n", "github");
  report("<b>|,1\n[x],1\n", "github", {"--show-values"});
  unsetenv("GITHUB_STEP_SUMMARY");
  CHECK_THAT(read_file("summary.md"),
             Contains("### flatproof check: passed") && Contains("### flatproof check: failed") &&
                 Contains(R"(| TYPE in t\.a | error | 2 | my data\.csv\:1\:1 | a \`\<b\>\|\` is)"));
}

}  // namespace

}  // namespace flatproof::tests

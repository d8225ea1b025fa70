#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "engine/load.hpp"
#include "generate/damage.hpp"
#include "generate/generate.hpp"
#include "tests/support/property.hpp"
#include "tests/support/workday.hpp"

namespace flatproof::tests {
namespace {

constexpr const char* kFeed = R"toml(version = 1
FRAMING
structure = "item+ tail"
record = { table = "item", key = ["ssn"] }
rule = [{ table = "item", column = "name", check = "UNIQUE" },
        { table = "item", column = "ssn", check = "ASSERT", parameter = "length(name + ssn) = 18" }]

[[table]]
name = "item"
columns = [
  { name = "worker", required = true, pattern = 'W[0-9]{5}' <6> },
  { name = "name", required = true, sensitive = true <12> },
  { name = "note", one_of = ["new", "late"] <6> },
  { name = "day", type = "date", required = true <10> },
  { name = "ssn", required = true, sensitive = true, pattern = '[0-9]{9}' <9> },
  { name = "pay", type = "decimal", required = true <8> },
]

[[table]]
name = "tail"
starts_with = "T"
columns = [{ name = "mark", constant = "T" <1> }, { name = "count", type = "integer", equals = "count(item)" <4> }]

[workday]
wsdl = "example.wsdl"
operation = "Submit_Payroll_Input"

[[workday.map]]
element = "Payroll_Input_Data"
fields = [
  { to = "Payroll_Input_ID", column = "worker" },
  { to = "Start_Date", column = "day" },
  { to = "Worker_Reference", column = "ssn", id_type = "Employee_ID" },
  { to = "Earning_Reference", value = "BONUS", id_type = "Earning_Code" },
  { to = "Amount", column = "pay" },
  { to = "Comment", column = "name" },
]
)toml";

// Only the spec that the files are made from knows what the secrets look like.
constexpr const char* kMarks = R"(version = 1
extends = "feed.toml"
rule = [{ table = "item", column = "name", check = "REGEX", parameter = 'Zqj[a-z]{3}qjz' },
        { table = "item", column = "ssn", check = "REGEX", parameter = '8675309[0-9]{2}' }])";

void write_feed(bool is_fixed) {
  std::string spec = absl::StrReplaceAll(
      kFeed, {{"FRAMING", is_fixed ? "format = 'fixed'" : "format = 'delimited'\nescape = '\\'"}});
  for (const int width : {1, 4, 6, 8, 9, 10, 12})
    absl::StrReplaceAll(
        {{fmt::format("<{}>", width), is_fixed ? fmt::format(", width = {}", width) : ""}}, &spec);
  write_file("feed.toml", spec);
  write_file("marks.toml", kMarks);
  fs::copy(example_wsdl(), ".");
  write_file(
      "tenant.toml",
      "version = 1\nrule = [{ element = 'Comment', refuses = '...[a-m].*', message = 'Not {}.' }]");
}

/// All that the commands print and leave behind, but for the rows that they are asked to hand on.
std::string all_said_of(const std::string& bytes) {
  fs::remove_all("left");
  fs::create_directory("left");
  write_file("in/data", bytes);
  Names commands{"check feed.toml in/data --log left/log",
                 "diff feed.toml feed.toml in/data",
                 "fuzz feed.toml in/data --seed 1 --runs 10 --save left/saved",
                 "infer in/data",
                 "convert feed.toml in/data --to csv -o rows",
                 "send feed.toml in/data --mock --tenant tenant.toml --ledger left/ledger "
                 "--results left/results --verify",
                 "history --ledger left/ledger"};
  for (const std::string format : {"json", "csv", "junit", "sarif", "github", "html"})
    commands.push_back("check feed.toml in/data --show-values --format " + format);
  std::string all;
  for (const std::string& command : commands) {
    const Outcome outcome = run(split(command, ' '));
    all += outcome.out + outcome.err;
  }
  all += shell("$F watch feed.toml in --once --ledger left/folder").err;
  for (const auto& entry : fs::recursive_directory_iterator("left")) {
    if (entry.is_regular_file()) all += read_file(entry.path());
  }
  return all;
}

TEST_CASE("no damage brings a secret into a report, a message, a reproducer or a ledger") {
  const Sandbox sandbox;
  unsetenv("GITHUB_STEP_SUMMARY");
  write_feed(GENERATE(false, true));
  const plan::Plan plan(engine::load("marks.toml"));
  generate::Workshop workshop(plan, generate::Mode::plausible, 6);
  Random random(1);
  const compose::Load sound = generate_load(workshop, 6, random);
  REQUIRE_THAT(compose::bytes_of(plan, sound)[0],
               Catch::Contains("Zqj") && Catch::Contains("8675309"));
  CHECK_THAT(all_said_of(compose::bytes_of(plan, sound)[0]),
             Catch::Contains("999999999") && Catch::Contains("Not Xxxxxxxxx."));

  for (const generate::Damage& damage : generate::accidents()) {
    for (int tries = std::max(fewer_if_sanitized(8), 1); tries > 0; --tries) {
      generate::Target target(workshop, sound, random);
      const std::string bytes =
          damage.apply(target) ? target.files()[0] : compose::bytes_of(plan, sound)[0];
      const std::string said = all_said_of(bytes);
      for (const char* mark : {"Zqj", "qjz", "86753", "75309"}) {
        INFO(damage.name << "\n" << bytes);
        const std::size_t at = said.find(mark);
        CHECK((at == std::string::npos ? "" : said.substr(at - std::min<std::size_t>(at, 200), 300))
                  .empty());
      }
    }
  }
}

TEST_CASE("shifted rows that are too many to repair still show no secret") {
  const plan::Plan plan = plan_of(R"(format = "fixed"
    table = [{ name = "t", columns = [{ name = "name", width = 4, sensitive = true }, { name = "n", width = 4, type = "integer" },
                                      { name = "day", width = 8, type = "date", format = "YYYYMMDD" }, { name = "note", width = 3 }] }])");
  std::string text;
  for (int row = 0; row < 6'000; ++row)
    text += row > 5'000 ? " ZqjQ123420250131  \n" : "Anna123420250131ok \n";
  const Checked checked = check(plan, {text});
  CHECK(checked.summary.waiting == 999);
  CHECK_THAT(checked.everything(), Catch::Contains("OFF_BY_ONE") &&
                                       Catch::Contains("only shapes") && !Catch::Contains("Q123"));
}

}  // namespace
}  // namespace flatproof::tests

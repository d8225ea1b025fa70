#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

/// A repository whose one commit has the examples.
struct Repository : Sandbox {
  Repository() {
    REQUIRE(shell("cp -r $R/layouts $R/rules . && git init -q && git add . && "
                  "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false "
                  "commit -qm examples")
                .status == 0);
  }
};

Outcome against_head(const std::string& spec) { return run({"diff", "--against", "HEAD", spec}); }

TEST_CASE_METHOD(Repository, "all that a spec names is taken from the ref") {
  CHECK(against_head("rules/journal.toml").status == 0);
  CHECK(against_head("nacha").status == 0);

  write_file("rules/extracts/cost_centers.csv",
             read_file("rules/extracts/cost_centers.csv") + "CC999,New\n");
  CHECK_THAT(against_head("rules/journal.toml").out,
             Contains("now accepts `CC999`") && Contains("verdict is: looser"));

  REQUIRE(shell("sed -i 's/\"41-50\"/\"41-51\"/' layouts/payroll.toml").status == 0);
  const Outcome moved = shell("cd rules && $F diff --against HEAD payroll.toml");
  CHECK(moved.status == 1);
  CHECK_THAT(moved.out,
             Contains("was 41-50, and is now 41-51") && Contains("layouts/payroll.toml:17"));
}

TEST_CASE_METHOD(Repository, "a layout may have moved since the ref") {
  REQUIRE(shell("mv layouts/payroll.toml rules/layout.toml && "
                "sed -i 's#../layouts/payroll#layout#' rules/payroll.toml")
              .status == 0);
  CHECK(against_head("rules/payroll.toml").status == 0);
}

TEST_CASE_METHOD(Repository, "a new spec is tighter, and a deleted one looser") {
  fs::rename("rules/payroll.toml", "rules/pay.toml");
  CHECK_THAT(against_head("rules/pay.toml").out, Contains("verdict is: tighter"));
  CHECK_THAT(against_head("rules/payroll.toml").out, Contains("verdict is: looser"));
  CHECK(against_head("rules/never.toml").status == 2);
}

TEST_CASE_METHOD(Repository, "a bad ref is an error that names it") {
  for (const std::string ref : {"nowhere", "--output=x", "HEAD:rules"}) {
    const Outcome outcome = run({"diff", "--against=" + ref, "rules/payroll.toml"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("git knows no commit `" + ref + "`"));
  }
  fs::remove_all(".git");
  CHECK_THAT(against_head("rules/payroll.toml").err, Contains("in a git repository"));
}

}  // namespace
}  // namespace flatproof::tests

// `fuzz` and `test` as users run them.
#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

Outcome fuzz_with(const std::string& command, const std::string& seconds = "60") {
  return run({"fuzz", root() / "layouts/payroll.toml", "--seed", "1", "--runs", "12", "--timeout",
              seconds, "--save", "found", "--reader-command", command});
}

TEST_CASE("a right program raises no alarm") {
  const Sandbox sandbox;
  const Outcome outcome = fuzz_with("'" FLATPROOF_PROGRAM "' convert '" + root().string() +
                                    "/layouts/payroll.toml' {} --to jsonl");
  CHECK(outcome.out == "no findings in 12 runs; --seed 1 replays them\n");
  CHECK_FALSE(fs::exists("found"));
}

TEST_CASE("a program may print derived columns too") {
  const Sandbox sandbox;
  write_file("spec.toml",
             "version = 1\nformat = 'delimited'\ntable = [{ name = 'row', columns = ['id'] }]\n"
             "derive = [{ column = 'size', expression = 'length(id)' }]");
  CHECK(shell("$F fuzz spec.toml --seed 1 --runs 3 --reader-command \"$F convert $PWD/spec.toml {} "
              "--to jsonl\"")
            .status == 0);
}

TEST_CASE("a crash, a hang and unreadable output are findings, saved with their input") {
  const auto [command, seconds, says] = GENERATE(table<std::string, std::string, std::string>({
      {"sh -c 'kill -KILL $$' {}", "60", "is ended by signal 9"},
      {"sh -c 'sleep 600' {}", "0.05", "does not end within 0.05 s"},
      {"yes {}", "60", "prints without end"},
      {"sh -c 'echo no such column >&2; exit 3' {}", "60", "exits with 3: no such column"},
      {"cat {}", "60", "line 1 of the reader's output is not JSON"},
  }));
  const Sandbox sandbox;
  const Outcome outcome = fuzz_with(command, seconds);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("error[READER_THROWS]") && Contains(says));
  CHECK(run({"check", root() / "layouts/payroll.toml", "found/reader-throws.dat"}).status == 0);
  CHECK(run({"test", "found"}).status == 0);
}

TEST_CASE("no shell reads the command") {
  const Sandbox sandbox;
  CHECK(fuzz_with("true {} > made; touch made $(touch made)").status == 1);
  CHECK_FALSE(fs::exists("made"));
  CHECK_THAT(fuzz_with("no-such-program {}").err, Contains("cannot run no-such-program"));
  CHECK_THAT(fuzz_with("cat").err, Contains("needs {}"));
}

TEST_CASE("nothing sensitive from a sample is printed or saved") {
  const Sandbox sandbox;
  write_file("sample.dat",
             "H20250131\n"
             "W100001   Zyzzyva                            47.12\n"
             "W100002   Quixotry                           22.50\n"
             "T00000002\n");
  const Outcome outcome =
      run({"fuzz", root() / "rules/payroll.toml", "sample.dat", "--seed", "1", "--save", "found"});
  CHECK_THAT(outcome.out, Contains("SILENT_DAMAGE"));
  std::string all = outcome.out;
  for (const auto& entry : fs::directory_iterator("found")) all += read_file(entry.path());
  CHECK_THAT(all, Contains("input = ") && !Contains("zzy") && !Contains("uixo"));
}

TEST_CASE("what a sensitive column looks up is in no example and no saved case") {
  const Sandbox sandbox;
  write_file("people.csv", "ssn\n987-65-4321\n987-65-4322\n987-65-4323\n");
  write_file("spec.toml", R"(version = 1
    format = "delimited"
    table = [{ name = "row", columns = [{ name = "ssn", sensitive = true, required = true }, "note"] }]
    extracts.people.file = "people.csv"
    rule = [{ column = "ssn", check = "LOOKUP", parameter = { view = "people", column = "ssn" } }]
    reader.columns.row.note = 'data.EachRow.item.columnValueAtIndex(0)')");
  std::string all = run({"lint", "spec.toml"}).out;
  all += run({"fuzz", "spec.toml", "--seed", "1", "--save", "found"}).out;
  all += run({"test", "found", "--mutate", "--write-missing"}).out;
  for (const auto& entry : fs::directory_iterator("found")) all += read_file(entry.path());
  CHECK_THAT(all, Contains("example: ") && Contains("Trips REQUIRED") && !Contains("987-65"));
}

TEST_CASE("a changed digit is found to pass in a sample of each built-in layout") {
  for (const auto& sample : fs::directory_iterator(root() / "fixtures" / "builtin")) {
    INFO(sample.path());
    CHECK_THAT(
        run({"fuzz", sample.path().stem(), sample.path(), "--seed", "1", "--runs", "90"}).out,
        Contains("still passes after a changed digit"));
  }
  CHECK_THAT(run({"fuzz", "cpa005", root() / "fixtures/builtin/cpa005.txt", "--seed", "1"}).out,
             Contains(" of payment"));
}

TEST_CASE("our own cases pass, trip every rule of the examples, and notice every mutant") {
  const Outcome outcome = run({"test", root() / "fixtures", "--min-score", "100"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, Catch::StartsWith("no findings") && Contains("a score of 100%"));
}

}  // namespace
}  // namespace flatproof::tests

#include <catch2/catch.hpp>

#include "cli/progress.hpp"
#include "cli/run.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

TEST_CASE("standard input is read like a file") {
  const Sandbox sandbox;
  const Outcome outcome =
      shell("cat $R/fixtures/payroll/broken.dat | $F check $R/rules/payroll.toml -");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.out, Contains("<stdin>:5:2"));
}

TEST_CASE("a failed write is never a pass") {
  const Sandbox sandbox;
  const std::string check = "$F check $R/rules/journal.toml $R/fixtures/journal/sound.psv";
  for (const char* target : {" >/dev/full", " --output /dev/full", " --output nowhere/report"}) {
    const Outcome outcome = shell(check + target);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains("cannot write"));
  }
}

TEST_CASE("an output that is standard output adds to the file which that leads to") {
  const Sandbox sandbox;
  write_file("all", "earlier\n");
  CHECK(
      shell("$F check $R/rules/journal.toml $R/fixtures/journal/sound.psv --log - >>all").status ==
      0);
  CHECK_THAT(read_file("all"), Catch::StartsWith("earlier\nfile,line,") && Contains("no findings"));
}

TEST_CASE("ready records that fail without the others do not go down a pipe") {
  const Sandbox sandbox;
  write_file("spec.toml", R"(
    version = 1
    format = 'delimited'
    structure = 'line* end'
    table = [{ name = 'line', columns = [{ name = 'id', required = true }, { name = 'n', type = 'integer' }] },
             { name = 'end', starts_with = 'T', columns = ['mark'] }]
    rule = [{ table = 'end', check = 'ASSERT', parameter = 'sum(line.n) = 0' }])");
  const std::string split = "$F check spec.toml data.csv --ready - --waiting w -o report | cat";
  write_file("data.csv", "a,5\n,-5\nT\n");
  const Outcome refused = shell(split);
  CHECK(refused.out.empty());
  CHECK_THAT(refused.err, Contains("the ready ones give ASSERT"));
  write_file("data.csv", "a,0\n,0\nT\n");
  CHECK(shell(split).out == "a,0\nT\n");
}

TEST_CASE("an output file appears whole or not at all, and never over an input") {
  const Sandbox sandbox;
  const std::string spec = root() / "layouts" / "payroll.toml";
  fs::copy(root() / "fixtures" / "payroll" / "broken.dat", ".");
  write_file("report", "old");
  CHECK(run({"check", spec, "broken.dat", "missing.dat", "--output", "report"}).status == 2);
  CHECK(run({"convert", spec, "broken.dat", "--to", "jsonl", "--output", "report"}).status == 1);
  CHECK(read_file("report") == "old");
  CHECK(run({"check", spec, "broken.dat", "--output", "report"}).status == 1);
  CHECK_THAT(read_file("report"), Contains("TRAILER_MISMATCH"));
  CHECK(std::distance(fs::directory_iterator("."), {}) == 2);

  const std::string before = read_file("broken.dat");
  CHECK(run({"check", spec, "broken.dat", "--output", "./broken.dat"}).status == 2);
  CHECK(read_file("broken.dat") == before);
}

TEST_CASE("a file that changes while it is read is not judged") {
  const Sandbox sandbox;
  write_file("data", "1\n2\n");
  const auto source = read::open_file("data");
  write_file("data", "1\n");
  std::string buffer(10, ' ');
  CHECK_THROWS_WITH(source->read(buffer), Contains("changed while"));
}

TEST_CASE("colour is for terminals, unless NO_COLOR says otherwise") {
  const auto is_coloured = [](bool terminal) {
    Capture out;
    Capture err;
    out.terminal = terminal;
    CHECK(cli::run({"check", root() / "rules/payroll.toml", root() / "fixtures/payroll/broken.dat"},
                   {out, err}) == cli::Exit::findings);
    return out.text.contains('\x1B');
  };
  setenv("TERM", "xterm", 1);
  unsetenv("NO_COLOR");
  CHECK(is_coloured(true));
  CHECK_FALSE(is_coloured(false));
  setenv("NO_COLOR", "1", 1);
  CHECK_FALSE(is_coloured(true));
}

TEST_CASE("the progress bar waits, then draws, then wipes itself") {
  Capture terminal;
  {
    cli::ProgressBar patient(terminal, std::chrono::hours(1));
    patient("a.csv", 1, 2);
  }
  CHECK(terminal.text.empty());
  {
    cli::ProgressBar eager(terminal, {});
    eager("in/a.csv", 50'000'000, 100'000'000);
  }
  CHECK(terminal.text == "\r\x1B[K[============            ]  50%  50 MB  a.csv\r\x1B[K");
}

}  // namespace
}  // namespace flatproof::tests

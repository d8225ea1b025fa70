#include "plan/excess.hpp"

#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

/// Rows of a million bytes each, but for a few in the key.
std::string extract_of(int rows) {
  std::string text = "key,a,b\n";
  for (int row = 0; row < rows; ++row)
    text.append(std::to_string(row)).append(",").append(1'000'000, 'x').append(",\n");
  return text;
}

std::string spec_with(const std::string& columns) {
  return "version = 1\nformat = 'delimited'\ntable = [{ name = 't', columns = ['key'] "
         "}]\nextracts.big.file = 'big.csv'\n"
         "derive = [{ key = 'key', from = 'big', column = " +
         columns + " }]\n";
}

TEST_CASE("a map of strings past Orchestrate's memory gets a warning, from check and from lint") {
  const Sandbox sandbox;
  write_file("spec.toml", spec_with("'a'"));
  write_file("data", "1\n");
  write_file("big.csv", extract_of(199));
  CHECK_THAT(run({"check", "spec.toml", "data"}).out, Contains("no findings"));
  write_file("big.csv", extract_of(201));
  for (const Names& command : {Names{"check", "spec.toml", "data"}, Names{"lint", "spec.toml"}}) {
    const Outcome outcome = run(command);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains("warning[ORCHESTRATE_LIMIT]: with big, the maps hold 202 MB"));
  }
}

TEST_CASE("a join is weighed by its whole extract") {
  const Sandbox sandbox;
  write_file("spec.toml", spec_with("['b', { name = 'c', heading = 'key' }]"));
  write_file("big.csv", extract_of(1));
  const plan::Plan plan(spec::load("spec.toml"));
  fs::resize_file("big.csv", 500'000'000);
  CHECK(plan::excesses_of_maps(plan.spec).empty());
  fs::resize_file("big.csv", 500'000'001);
  REQUIRE(plan::excesses_of_maps(plan.spec).size() == 1);
  CHECK_THAT(plan::excesses_of_maps(plan.spec)[0].message, Contains("501 MB, but a Join Loop"));
}

TEST_CASE("a file past Orchestrate's disk gets a warning, and its records stay ready") {
  struct Rows : read::Source {
    std::uint64_t left = 2'000'000'001;

    std::size_t read(std::span<char> buffer) override {
      buffer = buffer.first(std::min<std::uint64_t>(buffer.size(), left));
      std::string(buffer.size(), 'x').copy(buffer.data(), buffer.size());
      for (std::size_t at = 999; at < buffer.size(); at += 1000) buffer[at] = '\n';
      left -= buffer.size();
      return buffer.size();
    }
  };
  const plan::Plan plan =
      plan_of("format = 'delimited'\ntable = [{ name = 't', columns = ['a'] }]");
  CHECK_FALSE(plan::excess_of_file(2'000'000'000));
  Checked checked;
  engine::Input input{"large", std::make_unique<Rows>()};
  CHECK_FALSE(engine::Checker(plan, checked).check({&input, 1}).all_wait);
  CHECK(checked.brief() == "ORCHESTRATE_LIMIT@0");
}

}  // namespace

}  // namespace flatproof::tests

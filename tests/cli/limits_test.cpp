// Each limit of the manual, tried with the program held to 400 MB and 20 seconds of processor time.
#include <fmt/core.h>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

Outcome capped(const std::string& command) {
  // A sanitizer reserves terabytes.
  return shell((kIsSanitized ? "" : "ulimit -d 400000; ulimit -t 20; ") + command);
}

std::string times(std::size_t count, std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i);
  return text;
}

std::string layout_with(const std::string& keys, const std::string& columns = "'a', 'b'") {
  return fmt::format(
      "version = 1\nformat = 'delimited'\ntable = [{{ name = 't', columns = [{}] }}]\n{}\n",
      columns, keys);
}

TEST_CASE("a spec past a limit is refused with that limit") {
  const auto assertion = [](const std::string& text) {
    return layout_with("rule = [{ column = 'a', check = 'ASSERT', parameter = '" + text + "' }]");
  };
  const auto service = [](const std::string& file) {
    return layout_with("workday = { wsdl = '" + file + "', operation = 'Put', map = [] }");
  };
  const std::vector<std::pair<std::string, std::string>> specs{
      {"version = 1\nextends = '/dev/zero'", "16 MiB"},
      {"version = 1\nextends = 'spec.toml'", "16"},
      {layout_with("", times(20'001, "'c{}', ")), "20,000"},
      {layout_with("x = " + times(100'000, "[")), "256"},
      {layout_with(times(100'000, "x.") + "x = 1"), "32"},
      {assertion(times(100'000, "(")), "200"},
      {assertion(times(100'000, "1 + ") + "1 > 0"), "200"},
      {layout_with("structure = '" + times(100'000, "(") + "'"), "40"},
      {layout_with("structure = '((t{500}){500}){500}'"), "2,000"},
      {layout_with("reader.rows = '" + times(100'000, "(") + "'"), "100"},
      {layout_with("rule = [{ column = 'a', check = 'IN_LIST', parameter = '" +
                   times(100'000, "[") + times(100'000, "]") + "' }]"),
       "nest"},
      {layout_with("extracts.e.file = '/dev/zero'\nrule = [{ column = 'a', check = 'LOOKUP', "
                   "parameter = { view = 'e', column = 'a' } }]"),
       "/dev/zero"},
      {service("/dev/zero"), "64 MiB"},
      {service("bomb.gz"), "64 MiB"},
      {service("deep.xml"), "256"}};
  const Sandbox sandbox;
  write_file("deep.xml", times(100'000, "<a>"));
  write_file("data", "1,2\n");
  REQUIRE(shell("head -c 70000000 /dev/zero | gzip -1 > bomb.gz").status == 0);
  for (const auto& [spec, limit] : specs) {
    INFO(spec.substr(0, 200));
    write_file("spec.toml", spec);
    const Outcome outcome = capped("$F check spec.toml data");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err.substr(0, 300), Contains(limit));
    CHECK(outcome.err.size() < 2000);
  }
}

TEST_CASE("data with no end of a row, a quote or a nesting is never held whole") {
  const Sandbox sandbox;
  write_file("spec.toml", layout_with(""));
  const Outcome endless = capped("yes a,b | tr -d '\\n' | $F check spec.toml -");
  CHECK(endless.status == 2);
  CHECK_THAT(endless.err, Contains("8 MiB"));

  const std::string rows =
      fmt::format("yes {0},{0} | head -n {1}", times(250, "x"), kIsSanitized ? 40'000 : 1'000'000);
  CHECK_THAT(capped("(echo 'a,\"b'; " + rows + ") | $F check spec.toml -").out,
             Contains("UNCLOSED_QUOTE"));

  write_file(
      "spec.toml",
      layout_with(
          "record = { table = 't', child = [{ table = 'c', json = 'b', columns = ['x'] }] }"));
  write_file("data", "a," + times(500'000, "[") + times(500'000, "]") + "\n");
  CHECK_THAT(capped("$F check spec.toml data").out, Contains("error[BUILD]"));
}

TEST_CASE("thousands of columns and rows of 1 MB are within the limits") {
  const Sandbox sandbox;
  write_file("spec.toml", layout_with("", times(5'000, "{{ name = 'c{}', required = true }}, ")));
  write_file("data", times(5, times(4'999, times(200, "x") + ",") + "x\n"));
  CHECK(capped("$F check spec.toml data && $F lint spec.toml && $F infer data -o draft").status ==
        0);
}

TEST_CASE("a reader that goes away gives exit status 2") {
  const Sandbox sandbox;
  write_file("spec.toml", layout_with(""));
  write_file("data", times(200'000, "{0},{0}\n"));
  const Outcome outcome =
      shell("($F convert spec.toml data --to jsonl; echo status $? >&2) | head -n 1");
  CHECK_THAT(outcome.err, Contains("cannot write") && Contains("status 2"));
}

}  // namespace
}  // namespace flatproof::tests

#include "infer/infer.hpp"

#include <map>

#include <fmt/format.h>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

TEST_CASE("infer finds the separator of at least 95% of the public files") {
  const auto folder = shared("corpus/dialect");
  if (!folder) return;
  const Sandbox sandbox;
  const std::map<std::string, std::string> separators{
      {"comma", ","}, {"semicolon", ";"}, {"tab", "\t"}, {"pipe", "|"}, {"space", " "}};
  const Names lines = split(read_file(*folder / "truth.tsv"), '\n');
  std::size_t right = 0;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const Names cells = split(line, '\t');
    const std::string draft = run({"infer", *folder / cells[0]}).out;
    right += draft.contains("\nseparator = " + toml_string(separators.at(cells[1]))) ? 1 : 0;
  }
  CHECK(right * 100 >= (lines.size() - 1) * 95);
}

TEST_CASE("a draft of each built-in format passes its sample, and lints clean") {
  const Sandbox sandbox;
  for (const auto& sample : fs::directory_iterator(root() / "fixtures" / "builtin")) {
    INFO(sample.path());
    CHECK(run({"infer", sample.path(), "-o", "draft.toml"}).status == 0);
    CHECK(run({"check", "draft.toml", sample.path()}).status == 0);
    CHECK(run({"lint", "draft.toml", "--fail-on", "warning"}).status == 0);
  }
}

TEST_CASE(
    "a large sample has its totals found, and a row outside the parts that are studied counts") {
  const Sandbox sandbox;
  const std::string separator = GENERATE("", "|");
  const auto row = [&](const Names& fields) {
    return fmt::format("{}\n", fmt::join(fields, separator));
  };
  std::string text = row({"H", "20250131"});
  std::uint64_t total = 0;
  for (std::uint64_t i = 0; i < 90'000; ++i) {
    total += i * 7919 % 100'000;
    text += row({"D", i == 17'000 ? "2025-02-30" : "2025-02-28", "SOME TEXT   ",
                 fmt::format("{:09}", i * 7919 % 100'000)});
  }
  write_file("large", text + row({"T", "0090000", fmt::format("{:014}", total)}));
  CHECK(run({"infer", "large", "-o", "draft.toml"}).status == 0);
  CHECK_THAT(read_file("draft.toml"), Contains("count(detail)") && Contains("sum(detail.") &&
                                          Contains("line 17002 of the sample does not fit"));
  CHECK(run({"check", "draft.toml", "large"}).status == 0);
}

TEST_CASE("no value of a person goes into a draft, however few and ragged the rows are") {
  const Sandbox sandbox;
  const Names people{"Zyzzyva", "QUIXOTRY", "987-65-4321", "987654322", "zyx@qq.example"};
  holds(fewer_if_sanitized(300), [&] {
    const std::string separator = *rc::gen::element<std::string>(",", "\t", "   ");
    std::string text = *rc::gen::element<std::string>("", "name" + separator + "pay\n");
    for (int rows = *between(1, 8); rows > 0; --rows) {
      text += *rc::gen::elementOf(people);
      for (int more = *between(1, 3); more > 0; --more)
        text += separator + *rc::gen::element<std::string>("12.50", "", "2025-01-31", "REG",
                                                           people[0], people[2]);
      text += "\n";
    }
    write_file("sample", text);
    const Outcome outcome = run({"infer", "sample"});
    for (const std::string& person : people)
      RC_ASSERT((outcome.out + outcome.err).find(person.substr(0, 5)) == std::string::npos);
  });
}

}  // namespace
}  // namespace flatproof::tests

#include "pattern/pattern.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "pattern/compile.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

TEST_CASE("our automata agree with RE2") {
  int by_automaton = 0;
  holds(3000, [&] {
    const std::string source =
        *text_of({"a",       "b",      "é",      "0",       "-",    ".",    "\\d",   "\\W",
                  "\\s",     "\\.",    "\\x61",  "\\x{e9}", "[ab]", "[^a]", "[a-é]", "[]a-]",
                  "[\\d-a]", "[^\\D]", "(a|bb)", "(?:a*)",  "()",   "|",    "*",     "+",
                  "?",       "{2}",    "{1,3}",  "{0,}",    "{,2}", "{01}", "^",     "$",
                  "(",       ")",      "]",      "}",       "(?i)", "\\pL", "\\b"},
                 0.07);
    const RE2 authority(source, RE2::Quiet);
    if (!authority.ok()) {
      RC_ASSERT_THROWS_AS(pattern::Pattern{source}, Error);
      return;
    }
    by_automaton += pattern::parse(source, pattern::Effort::quick) ? 1 : 0;
    const pattern::Pattern ours(source);
    const auto texts = *rc::gen::container<std::vector<std::string>>(
        80, text_of({"a", "a", "b", "é", "0", "-", "\n", " ", "A", "]"}, 0.04));
    const Padded column(texts);
    std::vector<std::uint32_t> expected;
    for (const Cell& cell : column.cells()) {
      if (!RE2::FullMatch(texts[cell.row], authority)) expected.push_back(cell.row);
    }
    std::vector<std::uint32_t> found;
    ours.find_mismatches(column.cells(), found);
    std::ranges::sort(found);
    RC_ASSERT(found == expected);
    for (const std::string& text : texts)
      RC_ASSERT(ours.matches(text) == RE2::FullMatch(text, authority));
  });
  CHECK(by_automaton > 1000);
}

TEST_CASE("long values and long runs of one size are matched too") {
  std::vector<std::string> texts(100, "ab");
  texts[41] = "aB";
  texts.emplace_back(300, 'a');
  texts.push_back(std::string(300, 'a') + "!");
  std::vector<std::uint32_t> found;
  pattern::Pattern("[a-z]+").find_mismatches(Padded(texts).cells(), found);
  CHECK(found == std::vector<std::uint32_t>{41, 101});
}

TEST_CASE("a pattern that explodes is left to RE2") {
  const std::string source = "[ab]*a[ab]{30}";
  CHECK_FALSE(pattern::compile(source, pattern::Effort::thorough));
  CHECK(pattern::Pattern(source).matches("ba" + std::string(30, 'b')));
  CHECK_FALSE(pattern::Pattern(source).matches(std::string(32, 'b')));
}

}  // namespace
}  // namespace flatproof::tests

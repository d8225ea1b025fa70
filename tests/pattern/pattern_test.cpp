#include "pattern/pattern.hpp"

#include <algorithm>
#include <set>

#include <re2/re2.h>

#include "pattern/compile.hpp"
#include "pattern/sampler.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"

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

TEST_CASE("automata for proofs agree with RE2, on Unicode classes, flags and anchors too") {
  int compiled = 0;
  holds(fewer_if_sanitized(4000), [&] {
    const std::string source = *text_of({"a",
                                         "k",
                                         "K",
                                         "é",
                                         "ǅ",
                                         "ς",
                                         "😀",
                                         "0",
                                         ".",
                                         "\\w",
                                         "\\W",
                                         "\\pL",
                                         "\\p{Greek}",
                                         "\\PL",
                                         "[^\\p{Lu}0]",
                                         "[[:alpha:]]",
                                         "[[:^digit:]é]",
                                         "[^k]",
                                         "[j-t]",
                                         "(?i)",
                                         "(?-i)",
                                         "(?s)",
                                         "(?m)",
                                         "(?U)",
                                         "(?i:k)",
                                         "(?P<n>a|é)",
                                         "(^a|k$)",
                                         "\\A",
                                         "\\z",
                                         "^",
                                         "$",
                                         "\\Q.*\\E",
                                         "\\Q",
                                         "\\012",
                                         "\\v",
                                         "\\x{212A}",
                                         "{",
                                         "{,2}",
                                         "{2}",
                                         "{1,2}?",
                                         "*",
                                         "+",
                                         "?",
                                         "|",
                                         "(",
                                         ")",
                                         "\\b"},
                                        0.06);
    const RE2 authority(source, RE2::Quiet);
    const auto ours =
        authority.ok() ? pattern::compile(source, pattern::Effort::thorough) : std::nullopt;
    if (!ours) return;
    ++compiled;
    auto texts = *rc::gen::container<std::vector<std::string>>(
        60, text_of({"a", "A", "k",  "K", "\u212A", "s",  "ſ",  "é", "É",      "ǆ", "Ǆ",
                     "σ", "Σ", "😀", "0", "\n",     "\v", ".*", "{", "\u0345", "ι"},
                    0.03));
    // Few random texts match, so some are drawn from the language itself.
    const auto witness = pattern::witness(*ours, {});
    RC_ASSERT(witness.has_value() == pattern::has_text(*ours, {}));
    if (witness) RC_ASSERT(RE2::FullMatch(*witness, authority));
    for (const std::string& text : texts)
      RC_ASSERT(ours->matches(text) == RE2::FullMatch(text, authority));
  });
  CHECK(compiled > fewer_if_sanitized(2000));
}

TEST_CASE("every character is in a class just when RE2 says so") {
  for (const char* source :
       {"(?i)[^a-zà-ÿⅰ-ⅿⓐ-ⓩ\\x{10428}-\\x{1044F}\\x{1E922}ᾀ-ᾯ]", "(?i)\\p{Lu}", "[\\pN\\p{Han}]"}) {
    const RE2 authority(source);
    const auto ours = pattern::compile(source, pattern::Effort::thorough);
    int disagreements = 0;
    for (char32_t character = 0; character < 0x30000;
         character += character == 0xD7FF ? 0x801 : 1) {
      std::string text;
      append_character(text, character);
      disagreements += ours->matches(text) == RE2::FullMatch(text, authority) ? 0 : 1;
    }
    CHECK(disagreements == 0);
  }
}

TEST_CASE("a sampler draws only texts of its language, and numbers them all differently") {
  const auto automaton = pattern::compile("[A-C]{1,2}(-[0-2]é)?", pattern::Effort::quick);
  const std::array<std::u32string, 1> palettes{U"ABC012"};
  const pattern::Sampler sampler(*automaton, {2, 9}, palettes, 20);
  CHECK(sampler.lengths() == std::vector<std::uint32_t>{2, 4, 5});
  CHECK(sampler.is_finite());
  std::set<std::string> all;
  Random random(1);
  for (std::uint64_t index = 0; index < sampler.count(5); ++index) {
    std::string text;
    sampler.nth(5, index, text);
    all.insert(text);
    CHECK(automaton->matches(text));
    sampler.draw(4, random, text);
    CHECK(automaton->matches(text));
  }
  CHECK(all.size() == 27);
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

#include "value/normalise.hpp"

#include <catch2/catch.hpp>

#include "pattern/pattern.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"

namespace flatproof::tests {
namespace {

std::string normal(std::string_view text, Normalising how) {
  std::string out;
  append_normalised(out, text, how);
  return out;
}

rc::Gen<std::string> keys() {
  return text_of({"0", "0", "7", " ", "\u00A0", "k", "K", "\u212A", "é", "É", "ß", ".", "İ"}, 0.04);
}

TEST_CASE("the pattern of a key's spellings matches just those that normalise to it") {
  holds(fewer_if_sanitized(4000), [] {
    const Normalising how{*between(0, 1) == 1, *between(0, 1) == 1, *between(0, 1) == 1};
    const std::string listed = *keys();
    if (is_blank(listed)) return;
    const pattern::Pattern spellings(pattern_of_spellings({normal(listed, how)}, how));
    for (const std::string& text :
         {listed, *keys(), *keys() + listed, listed + *keys(), to_upper(listed), to_lower(listed)})
      RC_ASSERT(spellings.matches(text) == (normal(text, how) == normal(listed, how)));
  });
}

TEST_CASE("a near miss is explained by no more than it takes") {
  const NearMisses misses([] { return Names{"0042", "North ", "7"}; });
  const auto explained = [&](const char* key) {
    const auto difference = misses.explain(key);
    return difference ? spelled(*difference) : "no";
  };
  CHECK(explained("42") == R"(["zeros"])");
  CHECK(explained("007") == R"(["zeros"])");
  CHECK(explained("NORTH ") == R"(["case"])");
  CHECK(explained("north") == R"(["spaces", "case"])");
  CHECK(explained("420") == "no");
}

TEST_CASE("a key made from text is the key made from a cell") {
  const std::string text = "abcdefghijklmnopqrstuvwxyz" + std::string(kPadding, '!');
  for (std::uint32_t size = 0; size < 20; ++size) {
    const Key key(std::string_view(text).substr(0, size));
    CHECK(key.text() == text.substr(0, size));
    CHECK(key.hash() == Key(Cell{text.data(), size, 0}).hash());
  }
}

TEST_CASE("a near miss is explained alike in any order of the keys") {
  for (const Names& keys : {Names{"0a", "A"}, Names{"A", "0a"}}) {
    const NearMisses misses([&] { return keys; });
    CHECK(describe(misses.explain("a").value()) == "leading zeros");
  }
}

}  // namespace

}  // namespace flatproof::tests

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flatproof::pattern {

inline constexpr char32_t kLastCharacter = 0x10FFFF;

/// Code points from `first` to `last`, both included.
struct Range {
  char32_t first;
  char32_t last;
};

/// A set of characters. These functions take it in any order, and give it sorted and disjoint.
using Ranges = std::vector<Range>;

[[nodiscard]] Ranges complement(Ranges ranges);
[[nodiscard]] inline Ranges sorted(Ranges ranges) {
  return complement(complement(std::move(ranges)));
}

// RE2 does not publish its Unicode tables, so these two show it characters and see which match.

/// What a pattern for one character matches, such as `[\p{Greek}[:digit:]]`. Takes milliseconds.
[[nodiscard]] Ranges ask_re2(const std::string& pattern);

/// What it matches under `(?i)`, given what it matches without.
[[nodiscard]] Ranges ask_re2_ignoring_case(const std::string& pattern, Ranges with_case);

/// A pattern that matches just this text.
[[nodiscard]] std::string quoted(std::string_view text);

}  // namespace flatproof::pattern

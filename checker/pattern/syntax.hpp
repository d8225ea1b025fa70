#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace flatproof::pattern {

inline constexpr char32_t kLastCharacter = 0x10FFFF;

/// Code points from `first` to `last`, both included.
struct Range {
  char32_t first;
  char32_t last;
};

/// A regular expression as a tree.
struct Regex {
  enum class Kind : std::uint8_t { characters, sequence, choice, repeat };
  static constexpr int kUnbounded = -1;

  Kind kind = Kind::sequence;
  std::vector<Range> ranges{};  // characters: any one of these
  std::vector<Regex> parts{};
  int least = 0;  // repeat: how often `parts[0]` comes
  int most = 0;
};

/// The tree of a pattern that RE2 has accepted, as matched against a whole value. Nothing if it
/// uses syntax that only RE2 knows: flags, Unicode classes, word boundaries, inner anchors.
[[nodiscard]] std::optional<Regex> parse(std::string_view source);

}  // namespace flatproof::pattern

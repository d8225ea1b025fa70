#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pattern/ranges.hpp"

namespace flatproof::pattern {

/// A regular expression as a tree.
struct Regex {
  enum class Kind : std::uint8_t { characters, sequence, choice, repeat, text_start, text_end };
  static constexpr int kUnbounded = -1;

  Kind kind = Kind::sequence;
  Ranges ranges{};  // characters: any one of these
  std::vector<Regex> parts{};
  int least = 0;  // repeat: how often `parts[0]` comes
  int most = 0;
};

/// A proof can afford milliseconds for a pattern, where the start of a check cannot. A rough
/// reading proves nothing, but most of its texts match: it passes over word boundaries, and cuts
/// repetitions short.
enum class Effort : std::uint8_t { quick, thorough, rough };

/// The tree of a pattern that RE2 has accepted, as matched against a whole value. Nothing if it has
/// `\C`; unless rough, word boundaries or line anchors; or, when quick, named classes or case
/// folding.
[[nodiscard]] std::optional<Regex> parse(std::string_view source, Effort effort);

}  // namespace flatproof::pattern

#pragma once

#include <optional>
#include <span>
#include <string>

#include "pattern/automaton.hpp"
#include "pattern/ranges.hpp"

namespace flatproof::pattern {

/// How many characters a text may have. Sizes are kept apart from automata, in which a limit of
/// 4,000 would multiply the states by as much.
struct Lengths {
  static constexpr std::uint32_t kNoLimit = ~0U;

  std::uint32_t least = 0;
  std::uint32_t most = kNoLimit;

  [[nodiscard]] bool holds(std::size_t length) const { return least <= length && length <= most; }
  bool operator==(const Lengths&) const = default;
};

/// The characters of one of a state's edges.
[[nodiscard]] inline Range range_of(std::span<const Automaton::Edge> edges, std::size_t index) {
  return {edges[index].first,
          index + 1 < edges.size() ? edges[index + 1].first - 1 : kLastCharacter};
}

/// Whether any text of such a length is accepted. Throws `TooHard`.
[[nodiscard]] bool has_text(const Automaton& automaton, Lengths lengths);

/// Such a text: of letters and digits if that can be, else as plain as can be, and then short.
/// Throws `TooHard`.
[[nodiscard]] std::optional<std::string> witness(const Automaton& automaton, Lengths lengths);

}  // namespace flatproof::pattern

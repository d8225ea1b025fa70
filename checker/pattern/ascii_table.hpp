#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "pattern/automaton.hpp"
#include "value/bytes.hpp"

namespace flatproof::pattern {

/// An automaton laid out for speed: one load a byte. It accepts ASCII values only, so what it
/// rejects needs a second opinion.
class AsciiTable {
 public:
  /// Nothing if the automaton has too many states for a table that stays in the cache.
  [[nodiscard]] static std::optional<AsciiTable> of(const Automaton& automaton);

  [[nodiscard]] bool accepts(std::string_view text) const;

  /// Appends the cells that it does not accept, in no particular order.
  void sift(std::span<const Cell> cells, std::vector<Cell>& rejected) const;

 private:
  void sift_one_size(std::span<const Cell> cells, std::vector<Cell>& rejected) const;

  std::vector<std::uint16_t> moves_;  // at [state + byte]; a state is its row's offset
  std::array<bool, 256> accepting_{};
};

}  // namespace flatproof::pattern

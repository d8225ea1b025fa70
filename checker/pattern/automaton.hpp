#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pattern/syntax.hpp"

namespace flatproof::pattern {

/// A deterministic automaton over code points, which it sorts into runs that behave alike.
class Automaton {
 public:
  using State = std::uint32_t;
  static constexpr State kDead = 0;
  static constexpr State kStart = 1;

  /// Nothing if the pattern needs more states or work than the budget allows.
  [[nodiscard]] static std::optional<Automaton> of(const Regex& regex);

  [[nodiscard]] std::size_t size() const { return accepting_.size(); }
  [[nodiscard]] bool accepts(State state) const { return accepting_[state]; }
  [[nodiscard]] State next(State state, char32_t character) const;
  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  std::vector<char32_t> run_starts_;  // sorted, from 0
  std::vector<State> moves_;          // a row a state, a column a run
  std::vector<bool> accepting_;
};

}  // namespace flatproof::pattern

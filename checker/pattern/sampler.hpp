#pragma once

#include <string>
#include <vector>

#include "pattern/witness.hpp"
#include "value/random.hpp"

namespace flatproof::pattern {

/// Draws texts of a language without ever drawing another: it knows, for each state, how many
/// texts of each length lead on from there.
class Sampler {
 public:
  /// Of the characters that lead from one state to another, it uses those in the first of
  /// `palettes` that has any. It looks at most `reach` characters past the shortest text.
  Sampler(const Automaton& automaton, Lengths lengths, std::span<const std::u32string> palettes,
          std::uint32_t reach);

  /// Those that have a text, rising.
  [[nodiscard]] const std::vector<std::uint32_t>& lengths() const { return lengths_; }

  /// Whether the automaton itself has no longer text.
  [[nodiscard]] bool is_finite() const { return is_finite_; }

  /// `length` is one of `lengths()`.
  void draw(std::uint32_t length, Random& random, std::string& text) const;

  /// How many texts have this length, or `kMany`.
  [[nodiscard]] std::uint64_t count(std::uint32_t length) const {
    return ways_[length * states_ + Automaton::kStart];
  }
  static constexpr std::uint64_t kMany = std::uint64_t{1} << 56U;

  /// A different text for each `index` below `count(length)`.
  void nth(std::uint32_t length, std::uint64_t index, std::string& text) const;

 private:
  struct Choice {
    char32_t character;
    Automaton::State to;
  };

  void add_choices(std::span<const Automaton::Edge> edges,
                   std::span<const std::u32string> palettes);
  [[nodiscard]] std::span<const Choice> choices(Automaton::State state) const {
    return {choices_.data() + starts_[state], choices_.data() + starts_[state + 1]};
  }

  std::size_t states_;
  std::vector<Choice> choices_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<std::uint64_t> ways_;  // by characters left, then by state
  std::vector<std::uint32_t> lengths_;
  bool is_finite_ = false;
};

}  // namespace flatproof::pattern

#include "pattern/witness.hpp"

#include <algorithm>
#include <array>

#include "pattern/algebra.hpp"
#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

using State = Automaton::State;

// The plainest first. A witness should survive a terminal, a shell and a CSV file unquoted.
constexpr std::array<Range, 10> kByPlainness{{{'A', 'Z'},
                                              {'1', '9'},
                                              {'0', '0'},
                                              {'a', 'z'},
                                              {'-', '/'},
                                              {'_', '_'},
                                              {'#', '~'},
                                              {' ', '"'},
                                              {0xC0, 0xD7FF},
                                              {0, kLastCharacter}}};
constexpr std::array<std::size_t, 5> kTiers{4, 6, 8, 9, 10};

struct Step {
  State state;
  std::uint32_t before;
  char32_t character;
};

/// Breadth first, so that the last step returned ends a shortest text. Empty if there is none.
std::vector<Step> search(const Automaton& automaton, Lengths lengths,
                         std::span<const Range> alphabet) {
  std::vector<Step> steps{{Automaton::kStart, 0, 0}};
  // Below the least length a state is new at each length; from there on, only once.
  std::vector<std::uint32_t> seen_at(automaton.size(), Lengths::kNoLimit);
  seen_at[Automaton::kStart] = 0;
  const auto go_on = [&](std::uint32_t from, std::uint32_t mark) {
    const auto edges = automaton.edges(steps[from].state);
    for (const Range& usable : alphabet) {
      for (std::size_t i = 0; i < edges.size() && edges[i].first <= usable.last; ++i) {
        if (edges[i].to == Automaton::kDead || range_of(edges, i).last < usable.first) continue;
        if (std::exchange(seen_at[edges[i].to], mark) != mark)
          steps.push_back({edges[i].to, from, std::max(edges[i].first, usable.first)});
      }
    }
  };
  for (std::uint32_t length = 0, at = 0; at < steps.size() && length <= lengths.most; ++length) {
    if (steps.size() > 4 * kMostEdges + automaton.size()) throw TooHard{};
    for (const std::size_t end = steps.size(); at < end; ++at) {
      if (length >= lengths.least && automaton.accepts(steps[at].state)) {
        steps.resize(at + 1);
        return steps;
      }
      go_on(at, std::min(length + 1, lengths.least));
    }
  }
  return {};
}

}  // namespace

bool has_text(const Automaton& automaton, Lengths lengths) {
  return lengths.least <= lengths.most &&
         !search(automaton, lengths, std::span(kByPlainness).last(1)).empty();
}

std::optional<std::string> witness(const Automaton& automaton, Lengths lengths) {
  for (const std::size_t tier : kTiers) {
    const std::vector<Step> steps = search(automaton, lengths, std::span(kByPlainness).first(tier));
    if (steps.empty()) continue;
    std::vector<char32_t> backwards;
    for (std::size_t at = steps.size() - 1; at > 0; at = steps[at].before)
      backwards.push_back(steps[at].character);
    std::string text;
    for (std::size_t i = backwards.size(); i-- > 0;) append_character(text, backwards[i]);
    return text;
  }
  return std::nullopt;
}

}  // namespace flatproof::pattern

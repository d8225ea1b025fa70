#include "pattern/sampler.hpp"

#include <algorithm>

#include "pattern/algebra.hpp"
#include "value/text.hpp"

namespace flatproof::pattern {

using State = Automaton::State;

Sampler::Sampler(const Automaton& automaton, Lengths lengths,
                 std::span<const std::u32string> palettes, std::uint32_t reach)
    : states_(automaton.size()) {
  for (State state = 0; state < states_; ++state) {
    add_choices(automaton.edges(state), palettes);
    starts_.push_back(to_u32(choices_.size()));
    ways_.push_back(automaton.accepts(state) ? 1 : 0);
  }
  for (std::uint32_t length = 0;; ++length) {
    if (lengths.holds(length) && count(length) > 0) lengths_.push_back(length);
    const std::uint64_t* shorter = &ways_[length * states_];
    is_finite_ = std::all_of(shorter, shorter + states_, std::logical_not());
    const std::size_t end = lengths_.empty() ? lengths.least + states_ : lengths_[0] + reach;
    if (length > lengths.most || length >= end || is_finite_) return;
    if (ways_.size() > 16 * kMostEdges) {
      if (lengths_.empty()) throw TooHard{};
      return;
    }
    for (State state = 0; state < states_; ++state) {
      std::uint64_t ways = 0;
      for (const Choice& choice : choices(state))
        ways = std::min(ways + ways_[length * states_ + choice.to], kMany);
      ways_.push_back(ways);
    }
  }
}

void Sampler::add_choices(std::span<const Automaton::Edge> edges,
                          std::span<const std::u32string> palettes) {
  std::vector<State> unserved;
  for (const Automaton::Edge& edge : edges) {
    if (edge.to != Automaton::kDead) unserved.push_back(edge.to);
  }
  const std::size_t first = choices_.size();
  const auto add_round = [&](auto characters) {
    if (unserved.empty()) return;
    for (const char32_t character : characters()) {
      const State to =
          (std::ranges::upper_bound(edges, character, {}, &Automaton::Edge::first) - 1)->to;
      if (std::ranges::contains(unserved, to)) choices_.push_back({character, to});
    }
    for (const Choice& choice : std::span(choices_).subspan(first)) std::erase(unserved, choice.to);
  };
  for (const std::u32string& palette : palettes)
    add_round([&] { return std::u32string_view(palette); });
  add_round([&] {
    constexpr char32_t kMostOfAnEdge = 8;
    std::u32string any;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const Range range = range_of(edges, i);
      for (char32_t c = range.first;
           c <= std::min<char32_t>(range.last, range.first + kMostOfAnEdge); ++c)
        any += c;
    }
    return any;
  });
}

void Sampler::draw(std::uint32_t length, Random& random, std::string& text) const {
  text.clear();
  for (State state = Automaton::kStart; length-- > 0;) {
    const auto options = choices(state);
    const std::uint64_t* ways = &ways_[length * states_];
    std::size_t pick = random.below(options.size());
    while (ways[options[pick].to] == 0) pick = pick + 1 < options.size() ? pick + 1 : 0;
    append_character(text, options[pick].character);
    state = options[pick].to;
  }
}

void Sampler::nth(std::uint32_t length, std::uint64_t index, std::string& text) const {
  text.clear();
  for (State state = Automaton::kStart; length-- > 0;) {
    const std::uint64_t* ways = &ways_[length * states_];
    const Choice* choice = choices(state).data();
    for (; index >= ways[choice->to]; ++choice) index -= ways[choice->to];
    append_character(text, choice->character);
    state = choice->to;
  }
}

}  // namespace flatproof::pattern

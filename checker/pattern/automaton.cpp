#include "pattern/automaton.hpp"

#include <algorithm>
#include <numeric>

#include "value/text.hpp"

namespace flatproof::pattern {

void Automaton::add_edge(Edge edge) {
  if (edges_.size() > starts_.back() && edges_.back().first == edge.first) edges_.pop_back();
  if (edges_.size() == starts_.back() || edges_.back().to != edge.to) edges_.push_back(edge);
}

void Automaton::end_state(bool accepting) {
  starts_.push_back(to_u32(edges_.size()));
  accepting_.push_back(accepting ? 1 : 0);
}

Automaton Automaton::with_stand_ins(const std::vector<State>& stand_ins) const {
  const auto is_kept = [&](State state) { return state == kStart || stand_ins[state] == state; };
  std::vector<State> numbers(size(), kDead);
  for (State state = kStart, next = kStart; state < size(); ++state) {
    if (is_kept(state)) numbers[state] = next++;
  }
  Automaton smaller;
  smaller.edges_.reserve(edges_.size());
  for (State state = kStart; state < size(); ++state) {
    if (!is_kept(state)) continue;
    for (const auto [first, to] : edges(state)) smaller.add_edge({first, numbers[stand_ins[to]]});
    smaller.end_state(accepts(state));
  }
  return smaller;
}

Automaton Automaton::trimmed() const {
  // The edges into each state, as linked lists in one array.
  struct Link {
    State from;
    std::uint32_t next;
  };
  std::vector<Link> links(1);
  links.reserve(edges_.size());
  std::vector<std::uint32_t> heads(size());
  std::vector<State> stand_ins(size(), kDead);
  std::vector<State> live;
  for (State state = kStart; state < size(); ++state) {
    for (const Edge& edge : edges(state)) {
      if (edge.to != kDead)
        links.push_back({state, std::exchange(heads[edge.to], to_u32(links.size()))});
    }
    if (accepts(state)) live.push_back(stand_ins[state] = state);
  }
  for (std::size_t i = 0; i < live.size(); ++i) {
    for (std::uint32_t link = heads[live[i]]; link != 0; link = links[link].next) {
      const State from = links[link].from;
      if (stand_ins[from] == kDead) live.push_back(stand_ins[from] = from);
    }
  }
  return live.size() + 1 == size() ? *this : with_stand_ins(stand_ins);
}

Automaton Automaton::merged() const {
  // States are numbered from the start outwards, so one pass back settles all that has no loop.
  std::vector<State> stand_ins(size());
  std::ranges::iota(stand_ins, kDead);
  absl::flat_hash_map<std::vector<std::uint32_t>, State> by_behaviour;
  std::vector<std::uint32_t> behaviour;
  for (State state = to_u32(size() - 1); state > kStart; --state) {
    behaviour.assign(1, accepting_[state]);
    for (const auto [first, to] : edges(state)) {
      const State target = to == state ? ~0U : stand_ins[to];
      if (first == 0 || behaviour.back() != target)
        behaviour.insert(behaviour.end(), {first, target});
    }
    stand_ins[state] = by_behaviour.try_emplace(behaviour, state).first->second;
  }
  return with_stand_ins(stand_ins);
}

Automaton::State Automaton::next(State state, char32_t character) const {
  return (std::ranges::upper_bound(edges(state), character, {}, &Edge::first) - 1)->to;
}

bool Automaton::matches(std::string_view text) const {
  State state = kStart;
  while (!text.empty() && state != kDead) state = next(state, take_character(text));
  return accepts(state);
}

}  // namespace flatproof::pattern

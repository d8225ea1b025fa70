// Thompson's construction, then subsets. Both can explode, so both draw on one budget of steps.
#include "pattern/automaton.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

constexpr std::size_t kBudget = 400'000;

struct BudgetSpent {};

using Subset = std::vector<std::uint32_t>;

class Nfa {
 public:
  static constexpr std::uint32_t kAccept = 0;

  explicit Nfa(const Regex& regex) : start_(add(regex, add_node({}))) {}

  [[nodiscard]] std::vector<char32_t> run_starts() const {
    std::vector<char32_t> starts{0};
    for (const Node& node : nodes_) {
      if (node.ranges == nullptr) continue;
      for (const Range& range : *node.ranges) {
        starts.insert(starts.end(), {range.first, range.last + 1});
      }
    }
    std::ranges::sort(starts);
    starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
    return starts;
  }

  Subset start() { return closure({start_}); }

  Subset step(const Subset& from, char32_t character) {
    spend(from.size() + 1);
    const auto holds = [&](const Range& range) {
      return range.first <= character && character <= range.last;
    };
    Subset reached;
    for (const std::uint32_t index : from) {
      const Node& node = nodes_[index];
      if (node.ranges != nullptr && std::ranges::any_of(*node.ranges, holds)) {
        reached.push_back(node.next.front());
      }
    }
    return closure(std::move(reached));
  }

 private:
  struct Node {
    const std::vector<Range>* ranges = nullptr;  // what it reads; a null node moves for free
    Subset next{};
    std::size_t visited_at = 0;
  };

  void spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > kBudget) throw BudgetSpent{};
  }

  std::uint32_t add_node(Node node) {
    spend(1 + (node.ranges == nullptr ? 0 : node.ranges->size()));
    nodes_.push_back(std::move(node));
    return to_u32(nodes_.size() - 1);
  }

  /// Adds the nodes that read `regex` and go on to `then`; returns the first.
  std::uint32_t add(const Regex& regex, std::uint32_t then) {
    spend(1);
    switch (regex.kind) {
      case Regex::Kind::characters:
        return add_node({&regex.ranges, {then}});
      case Regex::Kind::sequence:
        for (std::size_t i = regex.parts.size(); i-- > 0;) then = add(regex.parts[i], then);
        return then;
      case Regex::Kind::choice: {
        Subset options;
        for (const Regex& part : regex.parts) options.push_back(add(part, then));
        return add_node({nullptr, options});
      }
      case Regex::Kind::repeat:
        break;
    }
    std::uint32_t first = then;
    if (regex.most == Regex::kUnbounded) {
      first = add_node({nullptr, {then}});
      const std::uint32_t body = add(regex.parts[0], first);
      nodes_[first].next.push_back(body);
    }
    for (int i = regex.least; i < regex.most; ++i) {
      first = add_node({nullptr, {add(regex.parts[0], first), then}});
    }
    for (int i = 0; i < regex.least; ++i) first = add(regex.parts[0], first);
    return first;
  }

  /// The reading and accepting nodes that `pending` reaches by free moves.
  Subset closure(Subset pending) {
    const std::size_t visit = ++visits_;
    Subset closed;
    while (!pending.empty()) {
      spend(1);
      const std::uint32_t index = pending.back();
      pending.pop_back();
      Node& node = nodes_[index];
      if (std::exchange(node.visited_at, visit) == visit) continue;
      if (node.ranges != nullptr || index == kAccept) {
        closed.push_back(index);
      } else {
        pending.insert(pending.end(), node.next.begin(), node.next.end());
      }
    }
    std::ranges::sort(closed);
    return closed;
  }

  std::vector<Node> nodes_;
  std::size_t spent_ = 0;
  std::size_t visits_ = 0;
  std::uint32_t start_;
};

}  // namespace

std::optional<Automaton> Automaton::of(const Regex& regex) {
  try {
    Nfa nfa(regex);
    Automaton automaton;
    automaton.run_starts_ = nfa.run_starts();
    std::vector<Subset> subsets{{}, nfa.start()};
    std::map<Subset, State> states{{subsets[kDead], kDead}, {subsets[kStart], kStart}};
    for (std::size_t state = 0; state < subsets.size(); ++state) {
      automaton.accepting_.push_back(std::ranges::binary_search(subsets[state], Nfa::kAccept));
      for (const char32_t character : automaton.run_starts_) {
        const auto [entry, added] =
            states.try_emplace(nfa.step(subsets[state], character), to_u32(subsets.size()));
        if (added) subsets.push_back(entry->first);
        automaton.moves_.push_back(entry->second);
      }
    }
    return automaton;
  } catch (const BudgetSpent&) {
    return std::nullopt;
  }
}

Automaton::State Automaton::next(State state, char32_t character) const {
  const auto run = std::ranges::upper_bound(run_starts_, character) - run_starts_.begin() - 1;
  return moves_[state * run_starts_.size() + static_cast<std::size_t>(run)];
}

bool Automaton::matches(std::string_view text) const {
  State state = kStart;
  while (!text.empty() && state != kDead) state = next(state, take_character(text));
  return accepts(state);
}

}  // namespace flatproof::pattern

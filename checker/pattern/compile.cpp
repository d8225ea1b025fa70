// Thompson's construction, then subsets. Both can explode, so both draw on one budget of steps.
#include "pattern/compile.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace flatproof::pattern {
namespace {

using Kind = Regex::Kind;
using Subset = std::vector<std::uint32_t>;

struct BudgetSpent {};

bool holds(const Ranges& ranges, char32_t character) {
  const auto range = std::ranges::lower_bound(ranges, character, {}, &Range::last);
  return range != ranges.end() && range->first <= character;
}

class Nfa {
 public:
  Nfa(const Regex& regex, std::size_t budget) : budget_(budget), start_(add(regex, add_node({}))) {}

  Subset start() { return closure({start_}, true); }

  template <typename Go>
  bool expand(const Subset& from, Go go) {
    std::map<Subset, std::optional<Subset>> closures;
    Subset reached;
    for (const char32_t character : run_starts(from)) {
      spend(from.size());
      reached.clear();
      for (const std::uint32_t index : from) {
        const Node& node = nodes_[index];
        if (node.kind == Kind::characters && holds(*node.ranges, character))
          reached.push_back(node.next.front());
      }
      const auto [entry, added] = closures.try_emplace(reached);
      if (added && !reached.empty()) entry->second = closure(reached, false);
      go(character, entry->second);
    }
    return !from.empty() && from[0] == kAccept;
  }

 private:
  static constexpr std::uint32_t kAccept = 0;

  struct Node {
    Kind kind = Kind::choice;  // which moves for free
    Subset next{};
    const Ranges* ranges = nullptr;
    std::array<std::size_t, 2> visited_at{};  // before and after the end of the text
  };

  void spend(std::size_t steps) {
    if (steps > budget_) throw BudgetSpent{};
    budget_ -= steps;
  }

  std::uint32_t add_node(Node node) {
    spend(4);
    nodes_.push_back(std::move(node));
    return to_u32(nodes_.size() - 1);
  }

  /// Adds the nodes that read `regex` and go on to `then`; returns the first.
  std::uint32_t add(const Regex& regex, std::uint32_t then) {
    spend(1);
    if (regex.kind == Kind::repeat) return add_repeat(regex, then);
    if (regex.kind == Kind::sequence) {
      for (std::size_t i = regex.parts.size(); i-- > 0;) then = add(regex.parts[i], then);
      return then;
    }
    if (regex.kind != Kind::choice) return add_node({regex.kind, {then}, &regex.ranges});
    Subset options;
    for (const Regex& part : regex.parts) options.push_back(add(part, then));
    return add_node({Kind::choice, options});
  }

  std::uint32_t add_repeat(const Regex& regex, std::uint32_t then) {
    std::uint32_t first = then;
    if (regex.most == Regex::kUnbounded) {
      first = add_node({Kind::choice, {then}});
      const std::uint32_t body = add(regex.parts[0], first);
      nodes_[first].next.push_back(body);
    }
    for (int i = regex.least; i < regex.most; ++i) {
      first = add_node({Kind::choice, {add(regex.parts[0], first), then}});
    }
    for (int i = 0; i < regex.least; ++i) first = add(regex.parts[0], first);
    return first;
  }

  /// The first characters of the runs that these nodes treat alike.
  std::vector<char32_t> run_starts(const Subset& subset) {
    std::vector<char32_t> starts{0};
    const Ranges* last = nullptr;
    for (const std::uint32_t index : subset) {
      const Ranges* ranges = nodes_[index].ranges;
      if (ranges == nullptr || std::exchange(last, ranges) == ranges) continue;
      spend(ranges->size());
      for (const Range& range : *ranges) starts.insert(starts.end(), {range.first, range.last + 1});
    }
    std::erase(starts, kLastCharacter + 1);
    std::ranges::sort(starts);
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
    return starts;
  }

  /// The reading and accepting nodes that free moves lead to.
  Subset closure(const Subset& from, bool at_start) {
    const std::size_t visit = ++visits_;
    std::vector<std::pair<std::uint32_t, bool>> pending;
    for (const std::uint32_t index : from) pending.emplace_back(index, false);
    Subset closed;
    while (!pending.empty()) {
      spend(1);
      const auto [index, ended] = pending.back();
      pending.pop_back();
      Node& node = nodes_[index];
      if (std::exchange(node.visited_at[ended && index != kAccept ? 1 : 0], visit) == visit)
        continue;
      if (index == kAccept || (node.kind == Kind::characters && !ended)) closed.push_back(index);
      if (node.kind == Kind::characters || (node.kind == Kind::text_start && !at_start)) continue;
      for (const std::uint32_t next : node.next)
        pending.emplace_back(next, ended || node.kind == Kind::text_end);
    }
    std::ranges::sort(closed);
    return closed;
  }

  std::vector<Node> nodes_;
  std::size_t budget_;
  std::size_t visits_ = 0;
  std::uint32_t start_;
};

void cut_repetitions(Regex& regex) {
  constexpr int kMostOptional = 4;
  if (regex.most == Regex::kUnbounded || regex.most > regex.least + kMostOptional)
    regex.most = regex.least + kMostOptional;
  for (Regex& part : regex.parts) cut_repetitions(part);
}

}  // namespace

std::optional<Automaton> compile(std::string_view source, Effort effort) {
  std::optional<Regex> regex = parse(source, effort);
  if (!regex) return std::nullopt;
  if (effort == Effort::rough) cut_repetitions(*regex);
  const std::size_t budget = effort == Effort::quick ? 200'000 : 3'000'000;
  try {
    Nfa nfa(*regex, budget);
    const auto automaton = Automaton::explore(
        nfa.start(), budget, [&](const Subset& from, auto go) { return nfa.expand(from, go); });
    return automaton ? std::optional(automaton->merged()) : std::nullopt;
  } catch (const BudgetSpent&) {
    return std::nullopt;
  }
}

}  // namespace flatproof::pattern

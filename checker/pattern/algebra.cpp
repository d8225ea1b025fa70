#include "pattern/algebra.hpp"

#include <algorithm>
#include <tuple>

#include "value/text.hpp"

namespace flatproof::pattern {
namespace {

using State = Automaton::State;

Automaton or_too_hard(std::optional<Automaton> automaton) {
  if (!automaton) throw TooHard{};
  return std::move(*automaton);
}

}  // namespace

std::optional<Automaton> filtered(const Automaton& whole, const Automaton& filter, bool wanted) {
  using Pair = std::pair<State, State>;
  bool loses_any = false;
  const auto expand = [&](const Pair& from, auto go) {
    auto ours = whole.edges(from.first);
    auto theirs = filter.edges(from.second);
    const auto end_of = [](auto edges) { return edges.size() > 1 ? edges[1].first : ~char32_t{0}; };
    for (char32_t first = 0; first != ~char32_t{0};) {
      const bool is_live = ours[0].to != Automaton::kDead;
      const bool is_lost = is_live && wanted && theirs[0].to == Automaton::kDead;
      loses_any |= is_lost;
      go(first, is_live && !is_lost ? std::optional(Pair(ours[0].to, theirs[0].to)) : std::nullopt);
      first = std::min(end_of(ours), end_of(theirs));
      if (end_of(ours) == first) ours = ours.subspan(1);
      if (end_of(theirs) == first) theirs = theirs.subspan(1);
    }
    const bool passes = filter.accepts(from.second) == wanted;
    loses_any |= whole.accepts(from.first) && !passes;
    return whole.accepts(from.first) && passes;
  };
  // A long list is no explosion, so the budget grows with the two.
  const std::size_t budget = kMostEdges + 4 * (whole.edge_count() + filter.edge_count());
  Automaton product =
      or_too_hard(Automaton::explore(Pair(Automaton::kStart, Automaton::kStart), budget, expand));
  return loses_any ? std::optional(std::move(product)) : std::nullopt;
}

Automaton one_of(const std::vector<std::string>& texts) {
  // The texts from `begin` to `end`, which share their first `offset` bytes.
  using Prefix = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;
  const auto expand = [&](const Prefix& prefix, auto go) {
    auto [begin, end, offset] = prefix;
    const std::uint32_t whole_ones = begin;
    while (begin < end && texts[begin].size() == offset) ++begin;
    const bool accepts = begin > whole_ones;
    while (begin < end) {
      std::string_view rest = std::string_view(texts[begin]).substr(offset);
      const std::string_view spelling = first_characters(rest, 1);
      const std::uint32_t first = begin;
      while (begin < end && texts[begin].compare(offset, spelling.size(), spelling) == 0) ++begin;
      const char32_t character = take_character(rest);
      go(character, Prefix(first, begin, offset + spelling.size()));
      go(character + 1, std::nullopt);
    }
    return accepts;
  };
  return or_too_hard(Automaton::explore(Prefix(0, texts.size(), 0), SIZE_MAX, expand)).merged();
}

Automaton with_part(const Automaton& inner, std::uint32_t skipped, std::uint32_t last) {
  using Progress = std::pair<std::uint32_t, State>;
  const auto expand = [&](const Progress& from, auto go) {
    const auto [count, state] = from;
    if (count < skipped || count >= last) {
      go(0, Progress(count + (count < last ? 1 : 0), state));
    } else {
      for (const auto [first, to] : inner.edges(state)) go(first, Progress(count + 1, to));
    }
    return inner.accepts(state);
  };
  return or_too_hard(Automaton::explore(Progress(0, Automaton::kStart), kMostEdges, expand));
}

Automaton within_bytes(std::uint32_t most) {
  return or_too_hard(Automaton::explore(0U, kMostEdges, [&](std::uint32_t used, auto go) {
    for (const char32_t first : {0x0, 0x80, 0x800, 0x10000}) {
      go(first, ++used <= most ? std::optional(used) : std::nullopt);
    }
    return true;
  }));
}

}  // namespace flatproof::pattern

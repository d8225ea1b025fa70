// A structure is a regular language too, with a character for each table.
#include <algorithm>

#include <fmt/format.h>

#include "analyze/diff.hpp"
#include "pattern/algebra.hpp"
#include "pattern/witness.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using pattern::Automaton;
using spec::Structure;

class Alphabet {
 public:
  /// `in_detail` also tells rows apart by the groups that they open, and by their part in a record.
  explicit Alphabet(bool in_detail) : in_detail_(in_detail) {}

  Automaton language_of(const spec::Spec& spec, spec::LayoutId layout) {
    using States = std::vector<Structure::StateId>;
    const Structure& structure = spec.layouts[layout].structure;
    const auto expand = [&](const States& from, auto go) {
      std::map<char32_t, std::set<Structure::StateId>> targets;
      for (const Structure::StateId state : from) {
        for (const Structure::Move move : structure.states[state].moves)
          targets[character_of(spec, structure, move)].insert(move.to);
      }
      for (const auto& [character, states] : targets) {
        go(character, States(states.begin(), states.end()));
        go(character + 1, std::nullopt);
      }
      return std::ranges::any_of(from, [&](auto state) { return structure.states[state].may_end; });
    };
    std::optional<Automaton> language =
        Automaton::explore(States{Structure::kStart}, pattern::kMostEdges / 10, expand);
    if (!language) throw pattern::TooHard{};
    return std::move(*language);
  }

  /// The shortest run of rows that only `wider` allows.
  [[nodiscard]] std::optional<Witness> only_in(const Automaton& wider,
                                               const Automaton& other) const {
    const std::optional<Automaton> rest = filtered(wider, other, false);
    const std::optional<std::string> text = pattern::witness(rest ? *rest : wider, {});
    if (!text) return std::nullopt;
    Names rows;
    for (std::string_view left = *text; !left.empty();)
      rows.push_back(names_[take_character(left) - kFirst]);
    return Witness{fmt::to_string(fmt::join(rows, " "))};
  }

 private:
  static constexpr char32_t kFirst = 0x10000;

  char32_t character_of(const spec::Spec& spec, const Structure& structure, Structure::Move move) {
    const Structure::State& state = structure.states[move.to];
    std::string name = to_lower(spec.table(state.table).name);
    if (in_detail_) {
      name += fmt::format(" {} {} {}", static_cast<int>(state.role), move.kept, state.repeat_depth);
      for (const spec::GroupId group : state.groups)
        name += "/" + to_lower(structure.groups[group].name);
    }
    const auto [entry, added] = characters_.try_emplace(name, kFirst + to_u32(names_.size()));
    if (added) names_.push_back(name);
    return entry->second;
  }

  bool in_detail_;
  std::map<std::string, char32_t> characters_;
  Names names_;
};

Change compare(const spec::Spec& before, const spec::Spec& after, spec::LayoutId layout,
               bool in_detail) {
  Alphabet alphabet(in_detail);
  const Automaton old = alphabet.language_of(before, layout);
  const Automaton now = alphabet.language_of(after, layout);
  Change change{.verdict = Verdict::same,
                .place = after.layouts[layout].structure.place,
                .message = {},
                .now_rejected = alphabet.only_in(old, now),
                .now_accepted = alphabet.only_in(now, old)};
  change.verdict = (change.now_rejected ? Verdict::tighter : Verdict::same) |
                   (change.now_accepted ? Verdict::looser : Verdict::same);
  return change;
}

/// The tables that can come at one place, in the order in which they are declared.
std::set<std::pair<std::string, std::string>> precedences(const spec::Spec& spec,
                                                          spec::LayoutId layout) {
  std::set<std::pair<std::string, std::string>> pairs;
  const auto& states = spec.layouts[layout].structure.states;
  for (const Structure::State& from : states) {
    for (std::size_t i = 0; i < from.moves.size(); ++i) {
      for (const Structure::Move later : std::span(from.moves).subspan(i + 1)) {
        const spec::Table& first = spec.table(states[from.moves[i].to].table);
        const spec::Table& second = spec.table(states[later.to].table);
        const bool can_tie = first.has_marker() == second.has_marker() &&
                             (first.starts_with.starts_with(second.starts_with) ||
                              second.starts_with.starts_with(first.starts_with));
        if (can_tie && &first != &second)
          pairs.emplace(to_lower(first.name), to_lower(second.name));
      }
    }
  }
  return pairs;
}

}  // namespace

void diff_structures(const spec::Spec& before, const spec::Spec& after, spec::LayoutId layout,
                     Changes& changes) {
  const Place& place = after.layouts[layout].structure.place;
  try {
    Change change = compare(before, after, layout, false);
    const auto rows = [](const Witness& witness) {
      return witness.value.empty() ? "no rows" : "`" + witness.value + "`";
    };
    Names parts;
    if (change.now_rejected) parts.push_back("rejects " + rows(*change.now_rejected));
    if (change.now_accepted) parts.push_back("accepts " + rows(*change.now_accepted));
    if (compare(before, after, layout, true).verdict != change.verdict) {
      change.verdict = Verdict::mixed;
      parts.emplace_back("makes other groups or records of the same rows");
    }
    change.message = "the structure now " + listed(parts, "and");
    if (change.verdict != Verdict::same) changes.push_back(std::move(change));
  } catch (const pattern::TooHard&) {
    changes.push_back({Verdict::unknown, place, "the structures are too large to compare"});
  }
  const auto old = precedences(before, layout);
  for (const auto& [first, second] : precedences(after, layout)) {
    if (old.contains({second, first}) && !old.contains({first, second}))
      changes.push_back(
          {Verdict::unknown, place,
           fmt::format("`{}` is now declared before `{}`, and wins a row that both could be", first,
                       second)});
  }
}

}  // namespace flatproof::analyze

#include "spec/structure.hpp"

#include <algorithm>
#include <set>

#include "value/text.hpp"

namespace flatproof::spec {

std::optional<GroupId> Structure::group_named(std::string_view name) const {
  for (GroupId group = 0; group < groups.size(); ++group) {
    if (equal_ignoring_case(groups[group].name, name)) return group;
  }
  return std::nullopt;
}

bool Structure::holds(GroupId group, TableId table) const {
  return std::any_of(states.begin() + 1, states.end(), [&](const State& state) {
    return state.table == table && std::ranges::contains(state.groups, group);
  });
}

bool Structure::holds_group(GroupId outer, GroupId inner) const {
  return outer != inner && std::ranges::any_of(states, [&](const State& state) {
           const auto from = std::ranges::find(state.groups, outer);
           return std::count(from, state.groups.end(), inner) > 0;
         });
}

bool Structure::can_follow(TableId earlier, TableId later) const {
  std::set<std::pair<StateId, std::size_t>> seen;  // with how many groups must stay open
  std::vector<std::pair<StateId, std::size_t>> agenda;
  for (std::size_t id = 1; id < states.size(); ++id) {
    if (states[id].table == earlier)
      agenda.emplace_back(static_cast<StateId>(id), states[id].own_depth);
  }
  while (!agenda.empty()) {
    const auto [from, depth] = agenda.back();
    agenda.pop_back();
    for (const Move& move : states[from].moves) {
      if (move.kept < depth || !seen.emplace(move.to, depth).second) continue;
      if (states[move.to].table == later) return true;
      agenda.emplace_back(move.to, depth);
    }
  }
  return false;
}

}  // namespace flatproof::spec

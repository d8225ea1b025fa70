#include "spec/structure.hpp"

#include <algorithm>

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

}  // namespace flatproof::spec

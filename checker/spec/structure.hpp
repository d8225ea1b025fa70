#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spec/column.hpp"

namespace flatproof::spec {

/// The order of a file's rows as an automaton. Each state is one mention of a table in the
/// structure, with its groups written out, so a state also says which groups are open.
struct Structure {
  using StateId = std::uint16_t;
  static constexpr StateId kStart = 0;
  static constexpr GroupId kFile = 0;

  struct Group {
    std::string name;  // empty for the file, and for a repeated part in parentheses
  };

  struct Move {
    StateId to;
    std::uint16_t kept;  // how many of the open groups stay open
  };

  enum class Role : std::uint8_t {
    control,  // in no record: a header, a trailer
    root,     // starts a record
    child,    // belongs to a record
  };

  struct State {
    TableId table = 0;
    std::vector<GroupId> groups{kFile};  // outermost first
    std::size_t own_depth = 1;           // `groups`, less one that only holds embedded rows
    std::size_t repeat_depth = 1;        // how many of `groups` enclose the nearest repetition
    bool repeats = false;                // within its own group, as `detail*` does
    bool may_end = false;
    StateId group_end = 0;  // one past the last state of its own group
    Role role = Role::control;
    std::vector<Move> moves{};  // in the order in which their tables are declared
  };

  std::vector<Group> groups;
  std::vector<State> states;
  Place place;
  std::vector<std::string> source;  // `structure` and each group, as written

  [[nodiscard]] std::optional<GroupId> group_named(std::string_view name) const;

  /// Whether a row of `table` can stand inside `group`.
  [[nodiscard]] bool holds(GroupId group, TableId table) const;
  [[nodiscard]] bool holds_group(GroupId outer, GroupId inner) const;

  /// Whether a row of `later` can come after one of `earlier`, while that row's group is open.
  [[nodiscard]] bool can_follow(TableId earlier, TableId later) const;
};

}  // namespace flatproof::spec

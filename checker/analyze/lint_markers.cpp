#include <algorithm>

#include <fmt/format.h>

#include "analyze/lint.hpp"
#include "checks/spec_codes.hpp"
#include "logic/conditions.hpp"

namespace flatproof::analyze {
namespace {

using spec::Structure;
using spec::TableId;

class MarkerLint {
 public:
  explicit MarkerLint(Linting& linting) : linting_(linting), spec_(linting.plan.spec) {}

  void run(TableId id) {
    const spec::Table& table = spec_.table(id);
    const spec::Layout& layout = spec_.layouts[table.layout];
    const auto add = [&](const std::string& why, const std::string& help) {
      linting_.remarks.add({codes::kUnreachable, Severity::error, table.place,
                            fmt::format("no row can be `{}`: {}", table.name, why), help,
                            table.name});
    };
    const std::string& base_marker = spec_.table(table.base).starts_with;
    if (!table.is_variant && !layout.structure.holds(Structure::kFile, id)) {
      add("the structure leaves it out",
          "name it in `structure`, or in a group that `structure` uses");
    } else if (!layout.framing.comment.empty() &&
               table.starts_with.starts_with(layout.framing.comment)) {
      add("its marker starts a comment", "change `comment` or `starts_with`");
    } else if (table.row_length > 0 && table.starts_with.size() > table.row_length) {
      add("its marker is longer than its rows", "shorten `starts_with`, or set `row_length`");
    } else if (!table.starts_with.starts_with(base_marker) &&
               !base_marker.starts_with(table.starts_with)) {
      add("no row has both its marker and its base's",
          "start its `starts_with` with " + toml_string(base_marker));
    } else if (is_impossible(linting_.claims, {has_marker(id)})) {
      add("its `when` can never be true", "compare with a value that the column can hold");
    } else if (const spec::Table* rival =
                   table.is_variant ? earlier_variant(id) : earlier_table(id)) {
      add(fmt::format("`{}` comes first, and takes every row that it would", rival->name),
          "declare it earlier, or narrow the other's marker");
    }
  }

 private:
  /// By position, so that two tables' columns in one place are one variable.
  logic::Claim has_marker(TableId id) {
    logic::Meaning row(linting_.claims, spec_, id, logic::Naming::by_position);
    std::vector<logic::Claim> parts{row.has_marker()};
    for (const logic::Variable variable : parts[0]->variables) {
      const auto field = row.field_of(variable);
      if (field && field->reach == spec::Reach::own && field->table == id)
        parts.push_back(row.can_be_written(field->column));
    }
    return linting_.claims.all(parts);
  }

  bool takes_rows_of(TableId rival, TableId id) {
    const spec::Table& first = spec_.table(rival);
    if (!spec_.table(id).starts_with.starts_with(first.starts_with)) return false;
    logic::Meaning row(linting_.claims, spec_, rival, logic::Naming::by_position);
    return !first.when ||
           is_impossible(linting_.claims,
                         {linting_.claims.negation(is_true(row, *first.when)), has_marker(id)});
  }

  const spec::Table* earlier_variant(TableId id) {
    for (const TableId rival : spec_.table(spec_.table(id).base).variants) {
      if (rival < id && takes_rows_of(rival, id)) return &spec_.table(rival);
    }
    return nullptr;
  }

  /// The engine also tells tables apart by their width, and by what can come after them.
  [[nodiscard]] bool is_as_likely(const Structure& structure, const Structure::State& rival,
                                  const Structure::State& own) const {
    const spec::Table& first = spec_.table(rival.table);
    const spec::Table& second = spec_.table(own.table);
    const bool is_as_wide = first.row_length == second.row_length &&
                            (first.row_length > 0 || first.columns.size() == second.columns.size());
    const auto table_of = [&](Structure::Move move) { return structure.states[move.to].table; };
    const bool can_go_on_alike =
        (rival.may_end || !own.may_end) &&
        std::ranges::all_of(own.moves, [&](Structure::Move move) {
          return std::ranges::contains(rival.moves, table_of(move), table_of);
        });
    return rival.table < own.table && first.has_marker() == second.has_marker() && is_as_wide &&
           can_go_on_alike;
  }

  const spec::Table* earlier_table(TableId id) {
    const Structure& structure = spec_.layout_of(id).structure;
    const spec::Table* found = nullptr;
    for (const Structure::State& from : structure.states) {
      for (const Structure::Move move : from.moves) {
        if (structure.states[move.to].table != id) continue;
        const auto rival = std::ranges::find_if(from.moves, [&](Structure::Move other) {
          return is_as_likely(structure, structure.states[other.to], structure.states[move.to]) &&
                 takes_rows_of(structure.states[other.to].table, id);
        });
        if (rival == from.moves.end()) return nullptr;
        found = &spec_.table(structure.states[rival->to].table);
      }
    }
    return found;
  }

  Linting& linting_;
  const spec::Spec& spec_;
};

}  // namespace

void lint_markers(Linting& linting) {
  MarkerLint lint(linting);
  for (TableId id = 0; id < linting.plan.tables.size(); ++id) {
    if (linting.plan.spec.table(id).origin == spec::Origin::file) lint.run(id);
  }
}

}  // namespace flatproof::analyze

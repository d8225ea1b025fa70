#pragma once

#include "plan/plan.hpp"
#include "write/fitter.hpp"
#include "write/row.hpp"

namespace flatproof::compose {

/// How a row of the target is filled from a row of the source.
struct RowRecipe {
  struct Copy {
    spec::ColumnId from;
    spec::ColumnId to;
    write::Reformat reformat;
  };

  write::Row blank;  // with its table, its constants and what has been set
  std::vector<Copy> copies{};
  std::vector<spec::ColumnId> uncopied{};
  bool has_own_figures = false;  // that follow from its other fields, as a check digit does
  bool awaits_figures = false;   // that follow from other rows, and that the source does not give
};

/// Pairs the tables and the columns of two layouts by name.
struct Matching {
  /// What becomes of the rows of one table of the source.
  struct Source {
    std::optional<RowRecipe> own{};
    /// By table of the target, for those that are `made_up`: a header or a trailer around the row.
    std::vector<std::optional<RowRecipe>> around{};
  };

  /// Each of `settings` is `table.column=value`, or `column=value`. With `only`, the source's other
  /// tables are left out. Throws `Error` if rows would be lost, or a required column left blank.
  Matching(const plan::Plan& source, const plan::Plan& target, const write::Fitter& fitter,
           const Names& settings, std::span<const spec::TableId> only);

  std::vector<Source> sources;  // by table of the source
  std::vector<std::optional<write::Row>>
      made_up;       // by table of the target, where the source has none
  Names left_blank;  // columns of the target's records
  Names left_out;    // and of the source's
};

}  // namespace flatproof::compose

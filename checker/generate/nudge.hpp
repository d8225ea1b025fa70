// The solver knows nothing of arithmetic. But a comparison that goes the wrong way says by how
// much.
#pragma once

#include <optional>
#include <vector>

#include "compose/placed_row.hpp"
#include "value/random.hpp"

namespace flatproof::generate {

struct Nudge {
  spec::ColumnId column;
  std::string text;
};

/// The comparisons in a rule's condition.
[[nodiscard]] std::vector<const spec::Expression*> comparisons_in(const plan::Rule& rule);

/// What to add to the left side of a comparison of numbers or dates, to turn it the other way.
[[nodiscard]] std::optional<Decimal> gap_to_turn(const spec::Expression& comparison,
                                                 const spec::Scope& row, Random& random);

/// A text for one of the row's own fields that turns one of the rule's comparisons the other way.
[[nodiscard]] std::optional<Nudge> nudge(const plan::Rule& rule, const compose::RowScope& row,
                                         Random& random);

}  // namespace flatproof::generate

#pragma once

#include "generate/damage.hpp"

namespace flatproof::generate {

/// One try at making a rule fail and leaving the others alone; only the engine can say if it did.
/// Totals are put right.
bool break_rule(Target& target, const plan::Rule& rule);

/// Changes the target's row, or one of its inner rows, with the rows around it in view. The rows of
/// its record follow where they must agree with it.
bool edit_row(Target& target, TableId table, const std::function<bool(const Draft&)>& change);

/// Gives a row the key of an earlier one.
bool repeat_key(Target& target, TableId table, std::span<const ColumnId> columns);

}  // namespace flatproof::generate

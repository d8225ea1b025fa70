#pragma once

#include "infer/heading.hpp"

namespace flatproof::infer {

/// Gives each table its columns, from its rows and from the headings of a header row.
void find_columns(Draft& draft, const Headings& headings);

/// Says so where the boundaries of a table have little to go by.
void doubt_few_rows(Draft& draft);

/// The column of a table at just this span. In a fixed-width table it is made if need be, and
/// takes its positions from the others. References to those go stale.
Column& column_at(Table& table, spec::Span span);

/// Sets `loose_padding` if some rows are short, and says so.
void allow_short_rows(Draft& draft);

/// The table with the most rows.
[[nodiscard]] Table& main_table(Draft& draft);

}  // namespace flatproof::infer

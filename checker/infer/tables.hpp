#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

/// Deals the draft's rows out to tables, by their markers. They come in order of their first rows,
/// with no names or columns yet.
void find_tables(Draft& draft);

/// Removes the sentences under a delimited sample's last row, and returns them.
[[nodiscard]] std::vector<Row> take_footer(Draft& draft);

/// Puts them back, in a table of their own.
void add_footer(std::vector<Row> footer, Draft& draft);

/// Gives the last row of a delimited sample with one table a table of its own, if it holds totals.
void find_total_row(Draft& draft);

/// Finds the structure that the order of the rows follows, and names the tables after their parts
/// in it.
void find_structure(Draft& draft);

}  // namespace flatproof::infer

#pragma once

#include <span>

#include "infer/tally.hpp"

namespace flatproof::infer {

/// Finds the figures in headers and trailers that are counts or sums of other rows, and gives them
/// their `equals`. With `may_cut`, a total also settles where it and its addend start and end.
/// `census` is by table, and is needed unless the draft has all the rows.
void find_totals(Draft& draft, std::span<const Tally> census, bool may_cut);

}  // namespace flatproof::infer

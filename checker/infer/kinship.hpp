// What ties a control row's figure to a sum, short of being equal to it.
#pragma once

#include "infer/figures.hpp"
#include "infer/measures.hpp"

namespace flatproof::infer {

/// Null unless the measure is the whole sum of a column.
[[nodiscard]] const Column* addend_in(const Draft& draft, const Measure& measure);

/// How much the name and the notes of the figure at `span` speak of the measure; 0 if nothing.
[[nodiscard]] int kinship(const Draft& draft, const Table& table, spec::Span span,
                          const Measure& measure);

/// Says which sum a figure that equals none is close to: the sample's total may be wrong.
void doubt_near_sums(const Draft& draft, Table& table, const Figures& figures,
                     const std::vector<Measure>& measures);

}  // namespace flatproof::infer

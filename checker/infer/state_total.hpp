#pragma once

#include "infer/measures.hpp"
#include "infer/names.hpp"

namespace flatproof::infer {

/// Gives the column at `span` of a control table its `equals`, and makes it and its addend numbers.
/// `places` is what it implies beyond the measure. Null if an earlier total is in the way.
Column* state_total(Draft& draft, Table& table, spec::Span span, const Measure& measure, int places,
                    Namer& namer);

}  // namespace flatproof::infer

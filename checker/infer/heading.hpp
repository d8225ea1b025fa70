#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

/// Takes the titles and the header row of a delimited sample out of the draft's rows, and returns
/// the headings. A row is taken for a header only on evidence, since its text goes into the draft.
/// `known` is the names that a sheet gives the columns.
[[nodiscard]] Names take_headings(Draft& draft, const Names& known);

}  // namespace flatproof::infer

#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

struct Heading {
  std::string text;
  std::uint32_t offset;  // of its column, or the number of its field
};
using Headings = std::vector<Heading>;

/// Takes the top of a fixed-width report out of the draft's rows, down to the dashes that show its
/// columns.
[[nodiscard]] Headings take_underlined_headings(Draft& draft);

/// Takes the titles and the header row of a delimited sample out of the draft's rows, and returns
/// the headings. A row is taken for a header only on evidence, since its text goes into the draft.
/// `known` is the names that a sheet gives the columns.
[[nodiscard]] Headings take_headings(Draft& draft, const Names& known);

}  // namespace flatproof::infer

// What generated values should look like. Each look is only a preference: a claim that is added to
// what the rules demand, and dropped if they forbid it.
#pragma once

#include <vector>

#include "logic/meaning.hpp"

namespace flatproof::generate {

enum class Mode : std::uint8_t { plausible, edge };

/// What real data would have in a column of this name and type, the likeliest first.
[[nodiscard]] std::vector<std::function<logic::Claim()>> plausible_looks(logic::Meaning& row,
                                                                         spec::ColumnId id);

/// Patterns for the values that break careless readers.
[[nodiscard]] Names edge_looks(const spec::Framing& framing);

/// Whether the column's name says that senders leave it blank.
[[nodiscard]] bool is_filler(const spec::Column& column);

/// The characters to draw from, for `pattern::Sampler`. The last has all that are not ASCII.
[[nodiscard]] std::vector<std::u32string> palettes(const spec::Framing& framing);

}  // namespace flatproof::generate

#pragma once

#include <cstdint>
#include <span>

#include "read/batch.hpp"

// Cuts one column out of many rows. Blank fields are left out. `cells` has room for every row, and
// the number written is returned.
namespace flatproof::read {

/// Every row has more than `index` fields.
std::size_t cut_field(const Batch& batch, std::span<const std::uint32_t> rows, std::uint32_t index,
                      Cell* cells);

std::size_t cut_span(const Batch& batch, std::span<const std::uint32_t> rows, spec::Span span,
                     spec::Padding padding, Cell* cells);

}  // namespace flatproof::read

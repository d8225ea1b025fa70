#pragma once

#include <cstdint>
#include <span>

#include "read/batch.hpp"

namespace flatproof::read {

/// Some rows of a batch, ready to have columns cut out of them.
struct RowSet {
  static constexpr std::uint32_t kIrregular = ~0U;

  struct Entry {
    std::uint32_t start;  // its first bound; or, for a fixed-width row, its first byte
    std::uint32_t row;
  };

  const Batch* batch = nullptr;
  RawVector<Entry> entries;

  /// The rows must all have as many fields as will be asked for.
  void assign_delimited(const Batch& of, std::span<const std::uint32_t> rows);

  /// No span that is asked for may end past `length`; a row may.
  void assign_fixed(const Batch& of, std::span<const std::uint32_t> rows, std::uint32_t length);
};

// Each writes the filled cells of one column, and returns how many. `cells` has room for every row.
std::size_t cut_field(const RowSet& rows, std::uint32_t index, Cell* cells);
std::size_t cut_span(const RowSet& rows, spec::Span span, spec::Padding padding, Cell* cells);

}  // namespace flatproof::read

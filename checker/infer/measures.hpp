#pragma once

#include <span>

#include "infer/tally.hpp"

namespace flatproof::infer {

/// Something that a control row might state about the rows around it.
struct Measure {
  std::vector<Decimal> values{};  // for each instance of the group
  std::string count{};            // its expression, if it is a count
  std::string name{};             // likewise, for the column that states it

  // A sum.
  std::size_t table = 0;
  spec::Span span{};
  bool is_column = true;  // or else digits that the draft has cut otherwise
  bool is_of_one_row = true;
  spec::Span code{};  // that the condition is on
  std::string condition{};
  Names codes{};                  // that it lets through
  std::uint32_t kept_digits = 0;  // of a hash total, which drops its overflow
};

/// The rows of a sequence, as far as they were read without a gap.
struct Scope {
  const Part& sequence;
  std::vector<Part::Stretch> instances;
  /// By table, for the whole of a file that the draft has only parts of; else empty.
  std::span<const Tally> census;
};

/// The likelier first. With `may_cut`, any run of digits is tried, and not only columns.
[[nodiscard]] std::vector<Measure> measures_of(const Draft& draft, const Scope& scope,
                                               bool may_cut);

/// Such as `sum(detail.amount where side = 'D')`, for a sum of this column.
[[nodiscard]] std::string sum_text(const Table& table, const Column& addend,
                                   const Measure& measure);

/// The rows of a table in a stretch.
[[nodiscard]] std::span<const Row* const> rows_in(const Draft& draft, const Table& table,
                                                  Part::Stretch stretch);

}  // namespace flatproof::infer

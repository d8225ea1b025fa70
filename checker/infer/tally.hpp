#pragma once

#include <functional>
#include <span>

#include "infer/draft.hpp"

namespace flatproof::infer {

/// What some rows of one table add up to.
class Tally {
 public:
  Tally(const Table& table, bool is_fixed);

  void add(const Row& row);

  /// For many rows: each of them, and then each column's numbers. A delimited row has no `units`.
  void count(std::string_view units);
  void add_numbers(const std::function<std::span<const Decimal>(std::uint32_t column,
                                                                const NumberFormat&)>& numbers_in);

  Tally& operator+=(const Tally& other);

  [[nodiscard]] std::uint64_t rows() const { return rows_; }

  /// The columns that hold numbers.
  [[nodiscard]] std::vector<spec::Span> columns() const;

  /// Of a column that held numbers when this was made, or of any run of plain digits. Its implied
  /// places are left out.
  [[nodiscard]] Decimal sum(spec::Span span) const;

 private:
  /// A column of numbers, which are read with their signs and marks.
  struct Addend {
    std::uint32_t column;
    spec::Span span;
    NumberFormat format;
    Decimal sum = Decimal::of(0);
  };

  [[nodiscard]] std::uint64_t digits_at(std::size_t position) const {
    return digits_[position] + recent_[position];
  }

  std::uint64_t rows_ = 0;
  std::vector<std::uint64_t> digits_;  // by position, so that any run's sum follows
  std::vector<std::uint16_t> recent_;  // not yet in those: narrow sums go four times as fast
  std::vector<Addend> addends_;
};

}  // namespace flatproof::infer

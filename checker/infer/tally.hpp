#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

/// What some rows of one table add up to.
class Tally {
 public:
  Tally(const Table& table, bool is_fixed);

  /// `field` gives the text at a span. A delimited row has no `units`.
  template <typename Field>
  void add(std::string_view units, const Field& field) {
    ++rows_;
    add_digits(units);
    for (Addend& addend : addends_) addend.add(field(addend.span));
  }
  void add(const Row& row) {
    add(row.units, [&](spec::Span span) { return row.at(span); });
  }
  Tally& operator+=(const Tally& other);

  [[nodiscard]] std::uint64_t rows() const { return rows_; }

  /// The columns that hold numbers.
  [[nodiscard]] std::vector<spec::Span> columns() const;

  /// Of a column that held numbers when this was made, or of any run of plain digits. Its implied
  /// places are left out.
  [[nodiscard]] Decimal sum(spec::Span span) const;

 private:
  /// A column with signs, marks or no fixed place, whose digits cannot be added one by one.
  struct Addend {
    spec::Span span;
    NumberFormat format;
    Decimal sum = Decimal::of(0);

    void add(std::string_view field);
  };

  void add_digits(std::string_view units);

  std::uint64_t rows_ = 0;
  std::vector<std::uint64_t> digits_;  // by position, so that any run's sum follows
  std::vector<Addend> addends_;
};

}  // namespace flatproof::infer

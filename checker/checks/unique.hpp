#pragma once

#include "checks/check.hpp"

namespace flatproof::checks {

/// Whether a row repeats another depends on every batch before it. So this test only names its
/// columns, and the engine keeps their values.
class Unique : public Test {
 public:
  explicit Unique(const Binding& binding);

  void find_failures(Rows& /*rows*/, RowList& /*failures*/) const override {}

  /// Beside any one earlier row.
  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override;

  /// Names the value; the engine adds where it came first.
  [[nodiscard]] Wording describe(const Scope& row) const override;

 private:
  spec::TableId table_;
  std::vector<ColumnId> columns_;
};

/// The fields of a key, joined for showing.
[[nodiscard]] Datum key_datum(const Scope& row, spec::TableId table,
                              std::span<const ColumnId> columns);

}  // namespace flatproof::checks

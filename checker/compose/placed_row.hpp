#pragma once

#include <map>
#include <memory>
#include <vector>

#include "plan/plan.hpp"
#include "write/row.hpp"

namespace flatproof::compose {

using plan::kNone;
using spec::ColumnId;
using spec::TableId;
using write::Row;

/// A row at its place in a file, from where it can see some of the rows before it.
struct PlacedRow {
  Row row;
  std::uint64_t number = 1;
  std::uint64_t sequence = 1;
  std::vector<std::shared_ptr<const PlacedRow>> links{};  // by `LayoutPlan::links`
  bool is_waiting = false;                                // for totals
};

/// The running totals of one group or record.
struct Totals {
  const plan::Extent* extent = nullptr;
  std::vector<Decimal> sums{};
  std::map<std::pair<std::size_t, std::string>, Decimal> by_key{};

  Totals() = default;
  explicit Totals(const plan::Extent& of) : extent(&of), sums(of.totals.size(), Decimal::of(0)) {}

  /// Adds the shares of a row and of its inner rows, or with a `sign` of -1 takes them out.
  /// An amount that cannot be read adds nothing.
  void add(const plan::Plan& plan, const PlacedRow& placed, int sign = 1);
};

/// What an expression sees from a placed row, or from one of its inner rows.
class RowScope : public spec::Scope {
 public:
  RowScope(const plan::Plan& plan, const PlacedRow& placed, std::uint32_t inner = kNone,
           const Totals* totals = nullptr)
      : plan_(plan), placed_(placed), inner_(inner), totals_(totals) {}

  [[nodiscard]] const Row& row() const {
    return inner_ == kNone ? placed_.row : placed_.row.inner[inner_];
  }

  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override;
  [[nodiscard]] std::uint64_t row_number() const override { return placed_.number; }
  [[nodiscard]] std::uint64_t sequence() const override;
  [[nodiscard]] Decimal total(const spec::Aggregate& aggregate) const override;

 private:
  [[nodiscard]] const Row* follow(const spec::ColumnRef& ref) const;

  const plan::Plan& plan_;
  const PlacedRow& placed_;
  std::uint32_t inner_;
  const Totals* totals_;
};

/// Runs the engine's own test of a rule on one row. Keys are beyond it: UNIQUE never fails.
[[nodiscard]] bool fails(const plan::Rule& rule, const spec::Scope& row);

/// What a rule's `equals` or `constant` makes its column. Nothing if that is blank or cannot be
/// written there.
[[nodiscard]] std::optional<std::string> expected_text(const plan::Rule& rule, const RowScope& row);

}  // namespace flatproof::compose

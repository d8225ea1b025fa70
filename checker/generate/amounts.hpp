// Totals make demands of the amounts under them.
#pragma once

#include <map>

#include "plan/plan.hpp"

namespace flatproof::generate {

/// By base table and column.
using AmountLimits = std::map<std::pair<spec::TableId, spec::ColumnId>, Decimal>;

/// How large the amounts of `rows` rows may be, if their totals are to fit their columns.
[[nodiscard]] AmountLimits amount_limits(const plan::Plan& plan, std::uint64_t rows);

/// Pairs of a table's columns whose sums are weighed against each other, as debit and credit are.
[[nodiscard]] std::vector<std::pair<spec::ColumnId, spec::ColumnId>> opposed_amounts(
    const plan::Plan& plan, spec::TableId table);

/// The column that a sum adds up as it stands; null for a count, or for a sum of arithmetic.
[[nodiscard]] const spec::ColumnRef* summed_column(const spec::Expression& node);

}  // namespace flatproof::generate

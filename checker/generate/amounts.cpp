#include "generate/amounts.hpp"

#include "generate/nudge.hpp"
#include "spec/functions.hpp"

namespace flatproof::generate {

using spec::Expression;

namespace {

/// What a rule holds at or below a constant; for a column, what that must equal.
std::vector<std::pair<const Expression*, Decimal>> capped_totals(const plan::Plan& plan,
                                                                 const plan::Rule& rule) {
  std::vector<std::pair<const Expression*, Decimal>> found;
  for (const Expression* comparison : comparisons_in(rule)) {
    const Expression& left = comparison->operands[0];
    const Expression& most = comparison->operands[1];
    if ((comparison->outcomes & Expression::kGreater) != 0 || most.op != Expression::Op::literal ||
        most.number.units <= 0)
      continue;
    found.emplace_back(&left, most.number);
    for (const plan::RuleId id : plan.tables[rule.table].rules) {
      const plan::Rule& other = plan.rules[id];
      if (left.op == Expression::Op::column && other.source->expected &&
          other.columns[0] == left.column.column)
        found.emplace_back(&*other.source->expected, most.number);
    }
  }
  return found;
}

}  // namespace

const spec::ColumnRef* summed_column(const Expression& node) {
  if (!node.aggregate || !node.aggregate->value) return nullptr;
  const Expression& value = *node.aggregate->value;
  return value.op == Expression::Op::column && value.column.reach == spec::Reach::own &&
                 !spec::is_derived(value.column.column)
             ? &value.column
             : nullptr;
}

AmountLimits amount_limits(const plan::Plan& plan, std::uint64_t rows) {
  constexpr std::uint32_t kWidest = 24;
  AmountLimits limits;
  const std::function<void(const Expression&, const Decimal&, int)> limit =
      [&](const Expression& total, const Decimal& most, int depth) {
        // A hash total keeps only its last digits, and always fits.
        if (depth > 8 || (total.function != nullptr && total.function->name == "%")) return;
        for (const Expression& operand : total.operands) limit(operand, most, depth);
        const spec::ColumnRef* amount = summed_column(total);
        if (amount == nullptr) return;
        const spec::TableId table = plan.spec.table(amount->table).base;
        Decimal& known = limits.try_emplace({table, amount->column}, most).first->second;
        known = std::min(known, most);
        for (const plan::RuleId id : plan.tables[table].rules) {
          const plan::Rule& rule = plan.rules[id];
          if (rule.source->expected && rule.columns[0] == amount->column)
            limit(*rule.source->expected, most, depth + 1);
        }
      };
  for (const plan::Rule& rule : plan.rules) {
    for (const auto& [total, most] : capped_totals(plan, rule))
      limit(*total, round(most / Decimal::of(rows), 2, Rounding::down), 0);
    if (!rule.source->expected || rule.timing == plan::Timing::row) continue;
    const spec::Column& column = plan.spec.table(rule.table).columns[rule.columns[0]];
    const std::uint32_t spare =
        (column.number.whole ? 0 : 3) + (column.number.sign == Sign::none ? 0 : 1);
    const std::uint32_t width =
        column.span.width == 0 ? kWidest : std::min(column.span.width, kWidest);
    const Decimal capacity =
        parse_number(std::string(std::max(width, spare + 1) - spare, '9'), column.number);
    limit(*rule.source->expected,
          round(capacity / Decimal::of(rows), column.number.implied_places, Rounding::down), 0);
  }
  return limits;
}

std::vector<std::pair<spec::ColumnId, spec::ColumnId>> opposed_amounts(const plan::Plan& plan,
                                                                       spec::TableId table) {
  std::vector<std::pair<spec::ColumnId, spec::ColumnId>> pairs;
  for (const plan::Rule& rule : plan.rules) {
    if (rule.condition == nullptr || rule.condition->op != Expression::Op::compare) continue;
    const spec::ColumnRef* left = summed_column(rule.condition->operands[0]);
    const spec::ColumnRef* right = summed_column(rule.condition->operands[1]);
    if (left != nullptr && right != nullptr && left->table == plan.spec.table(table).base &&
        right->table == left->table && right->column != left->column)
      pairs.emplace_back(left->column, right->column);
  }
  return pairs;
}

}  // namespace flatproof::generate

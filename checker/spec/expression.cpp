#include "spec/expression.hpp"

namespace flatproof::spec {

void for_each_node(const Expression& expression,
                   const std::function<void(const Expression&)>& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) for_each_node(operand, visit);
}

bool has_aggregate(const Expression& expression) {
  bool found = false;
  for_each_node(expression, [&](const Expression& node) { found |= node.aggregate != nullptr; });
  return found;
}

const Expression* sole_input(const Expression& expression) {
  const Expression* found = nullptr;
  int inputs = 0;
  for_each_node(expression, [&](const Expression& node) {
    if (!node.operands.empty() || node.op == Expression::Op::literal) return;
    found = &node;
    ++inputs;
  });
  return inputs == 1 ? found : nullptr;
}

Type type_of(const Column& column) {
  if (column.is_number()) return Type::number;
  if (column.type == ColumnType::text) return Type::text;
  return column.type == ColumnType::boolean ? Type::boolean : Type::date;
}

Expression column_as(Type type, ColumnRef ref, const Column& column) {
  return {.op = Expression::Op::column, .type = type, .column = ref, .sensitive = column.sensitive};
}

Expression total_of(Aggregate aggregate) {
  const bool sensitive = aggregate.value && aggregate.value->sensitive;
  aggregate.term = aggregate.value.value_or(Expression{.number = Decimal::of(1)});
  if (aggregate.where) {
    aggregate.term = {.op = Expression::Op::choose,
                      .operands = {*aggregate.where, aggregate.term, {.number = Decimal::of(0)}}};
  }
  return {.op = Expression::Op::aggregate,
          .sensitive = sensitive,
          .aggregate = std::make_shared<const Aggregate>(std::move(aggregate))};
}

}  // namespace flatproof::spec

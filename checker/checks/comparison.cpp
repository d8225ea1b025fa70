#include "checks/comparison.hpp"

#include <fmt/core.h>

#include "spec/typing.hpp"

namespace flatproof::checks {

void Comparison::compare(spec::Expression left, const char* relation, spec::Expression right) {
  require(spec::operation(relation, {std::move(left), std::move(right)}));
}

Wording Comparison::describe(const Scope& row) const {
  spec::Scratch scratch;
  const spec::Value left = evaluate(condition().operands[0], row, scratch);
  const spec::Value right = evaluate(condition().operands[1], row, scratch);
  if (left.known() && right.known()) return {disagreement(left.number(), right.number())};
  return {Message("the total cannot be worked out: {}", (left.failed() ? left : right).text())};
}

spec::TableId Comparison::child_table(const Binding& binding, const spec::Node& parameter) {
  const spec::TableId table = binding.spec.table_named(parameter.get("table"));
  if (table == binding.rule.table) {
    parameter.get("table").fail("this check belongs on a record's root table, and names its child",
                                "for rows that share a key, add a [record] with `grouped_from`");
  }
  return table;
}

spec::Expression Comparison::sum_of(const Binding& binding, const spec::Node& parameter,
                                    std::string_view key) {
  const spec::TableId table = child_table(binding, parameter);
  const ColumnId id = binding.spec.table(table).column_named(parameter.get(key));
  const spec::Column& column = binding.spec.table(table).column(id);
  if (!column.is_number() && column.type != spec::ColumnType::text) {
    parameter.get(key).fail(fmt::format("`{}` is not a number, so it has no sum", column.name));
  }
  return spec::total_of(
      {.table = table, .value = column_as(spec::Type::number, {table, id}, column)});
}

}  // namespace flatproof::checks

#include "spec/spec.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::spec {

std::vector<ColumnId> Table::in_order_of_position() const {
  std::vector<ColumnId> order;
  for (ColumnId id = 0; id < columns.size(); ++id) {
    if (!columns[id].absent) order.push_back(id);
  }
  std::ranges::stable_sort(order, {}, [&](ColumnId id) { return columns[id].span.offset; });
  return order;
}

std::optional<ColumnId> Table::find_column(std::string_view wanted) const {
  const auto entry = by_name.find(to_lower(wanted));
  if (entry == by_name.end() || columns[entry->second].absent) return std::nullopt;
  return entry->second;
}

ColumnId Table::column_named(const Node& wanted) const {
  if (const auto id = find_column(wanted.name())) return *id;
  const std::string message = fmt::format("table `{}` has no column `{}`", name, wanted.scalar);
  Names names;
  for (const Column& column : columns) {
    if (!column.absent) {
      names.push_back(column.name);
    } else if (origin == Origin::grouped && equal_ignoring_case(column.name, wanted.scalar)) {
      wanted.fail(message, "add it to `columns` in [record], if all of a record's rows share it",
                  Error::Kind::unknown_name);
    }
  }
  wanted.fail(message, suggestion(wanted.scalar, names), Error::Kind::unknown_name);
}

std::vector<ColumnId> Table::columns_named(const Node& one_or_list) const {
  std::vector<ColumnId> ids;
  for (const Node& wanted : one_or_list.one_or_list()) ids.push_back(column_named(wanted));
  return ids;
}

std::optional<TableId> Spec::find_table(std::string_view wanted) const {
  for (TableId id = 0; id < tables.size(); ++id) {
    if (equal_ignoring_case(tables[id].name, wanted)) return id;
  }
  return std::nullopt;
}

TableId Spec::table_named(const Node& wanted) const {
  if (const auto id = find_table(wanted.name())) return *id;
  Names names;
  for (const Table& each : tables) names.push_back(each.name);
  return to_u32(wanted.index_in(names, "table"));
}

bool Spec::shares_rows(TableId left, TableId right) const {
  const auto source = [&](TableId id) { return tables[id].is_embedded() ? id : placed(id); };
  return source(left) == source(right);
}

bool is_control(const Spec& spec, const Table& table) {
  return std::ranges::any_of(
      std::span(spec.layouts[table.layout].structure.states).subspan(1), [&](const auto& state) {
        return state.role == Structure::Role::control && state.table == table.base;
      });
}

}  // namespace flatproof::spec

#include "spec/spec.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "spec/read_value.hpp"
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

std::vector<ColumnId> Table::all_columns() const {
  std::vector<ColumnId> ids(columns.size() + derived.size());
  const auto first_derived = ids.end() - static_cast<std::ptrdiff_t>(derived.size());
  std::iota(ids.begin(), first_derived, 0);
  std::iota(first_derived, ids.end(), kFirstDerived);
  std::erase_if(ids, [&](ColumnId id) { return column(id).absent; });
  return ids;
}

std::optional<ColumnId> Table::find_column(std::string_view wanted) const {
  const auto entry = by_name.find(to_lower(wanted));
  if (entry == by_name.end() || column(entry->second).absent) return std::nullopt;
  return entry->second;
}

ColumnId Table::column_named(const Node& wanted) const {
  if (const auto id = find_column(wanted.name())) return *id;
  const std::string message = fmt::format("table `{}` has no column `{}`", name, wanted.scalar);
  if (origin == Origin::grouped && by_name.contains(to_lower(wanted.scalar))) {
    wanted.fail(message, "add it to `columns` in [record], if all of a record's rows share it",
                Error::Kind::unknown_name);
  }
  Names names;
  for (const ColumnId id : all_columns()) names.push_back(column(id).name);
  wanted.fail(message, suggestion(wanted.scalar, names), Error::Kind::unknown_name);
}

std::vector<ColumnId> Table::columns_named(const Node& one_or_list) const {
  std::vector<ColumnId> ids;
  for (const Node& wanted : one_or_list.one_or_list()) ids.push_back(column_named(wanted));
  return ids;
}

ColumnId Table::field_named(const Node& wanted) const {
  const ColumnId id = column_named(wanted);
  if (is_derived(id))
    wanted.fail(
        fmt::format("`{}` is derived, but a column of the file is needed here", wanted.scalar));
  return id;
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

std::size_t Spec::extract_named(const Node& wanted) const {
  Names names;
  for (const Extract& extract : extracts) names.push_back(extract.name);
  if (names.empty()) {
    wanted.fail(fmt::format("unknown extract `{}`", wanted.name()),
                fmt::format("add [extracts.{}], with its `file`", wanted.name()),
                Error::Kind::unknown_name);
  }
  return wanted.index_in(names, "extract");
}

std::vector<ColumnId> Spec::fields_behind(TableId id, std::span<const ColumnId> columns) const {
  std::vector<ColumnId> fields;
  for (const ColumnId column : columns) {
    for (const ColumnId field :
         is_derived(column) ? derivation_of(id, column).fields : std::vector{column}) {
      if (!std::ranges::contains(fields, field)) fields.push_back(field);
    }
  }
  return fields;
}

bool Spec::shares_rows(TableId left, TableId right) const {
  const auto source = [&](TableId id) { return tables[id].is_embedded() ? id : placed(id); };
  return source(left) == source(right);
}

bool Spec::has_secret_extract() const {
  return std::ranges::any_of(extracts, [](const Extract& each) {
    return each.layout && each.layout->layouts[0].has_sensitive;
  });
}

Names secrets_of(const Spec& spec) {
  Names names;
  for (const Table& table : spec.tables) {
    for (const ColumnId id : table.all_columns()) {
      if (table.column(id).sensitive) names.push_back(to_lower(table.column(id).name));
    }
  }
  std::ranges::sort(names);
  return names;
}

bool is_control(const Spec& spec, const Table& table) {
  return std::ranges::any_of(
      std::span(spec.layouts[table.layout].structure.states).subspan(1), [&](const auto& state) {
        return state.role == Structure::Role::control && state.table == table.base;
      });
}

std::optional<DateFormat> date_format_of(const Spec& spec, TableId table, ColumnId column) {
  const auto is_this = [&](const Node& each) {
    return spec.table(table).find_column(each.name()) == column;
  };
  for (const Rule& rule : spec.rules) {
    if (equal_ignoring_case(rule.check.scalar, "DATE") && rule.parameter && !rule.when &&
        spec.shares_rows(rule.table, table) && std::ranges::any_of(rule.columns, is_this))
      return read_date_format(*rule.parameter);
  }
  return std::nullopt;
}

}  // namespace flatproof::spec

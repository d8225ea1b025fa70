#include "engine/shape.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace flatproof::engine {
namespace {

bool takes_rest(const File& file, const spec::Table& table) {
  return !table.columns.empty() && table.columns.back().takes_rest && !file.follows_header(table);
}

void join_rest(TypedBatch& typed, read::Row& row, std::size_t columns) {
  std::vector<std::string> fields(columns);
  for (std::uint32_t i = 0; i < row.width; ++i) {
    if (i >= columns) fields.back() += typed.file->framing.separator;
    fields[std::min<std::size_t>(i, columns - 1)] += typed.batch.field(row, i);
  }
  typed.batch.rewrite(row, std::vector<std::string_view>(fields.begin(), fields.end()));
}

}  // namespace

bool has_width_of(const File& file, const read::Row& row, const spec::Table& table) {
  const std::uint32_t width = file.width_of(table);
  // A delimited table that is only a marker says nothing about its fields.
  if (row.width == width || width == 0) return true;
  return file.is_fixed(table) ? file.framing.loose_padding
                              : row.width > width && takes_rest(file, table);
}

bool ends_in_padding(const read::Row& row, const spec::Table& table) {
  return std::ranges::none_of(table.columns, [&](const spec::Column& column) {
    const bool cut =
        !column.absent && column.span.offset < row.width && row.width < column.span.end();
    return cut && column.padding != spec::Padding::after;
  });
}

bool width_suffices(const File& file, const spec::Table& table) {
  return !file.follows_header(table) || file.header.unnamed.empty();
}

std::optional<ColumnId> column_cutting_a_character(const read::Batch& batch, const read::Row& row,
                                                   const spec::Table& table) {
  const auto inside = [&](std::uint32_t unit) {
    return unit < row.width && is_continuation(*batch.slice(row, {unit, 1}).data());
  };
  for (ColumnId id = 0; id < table.columns.size() && row.mapped; ++id) {
    const spec::Column& column = table.columns[id];
    if (!column.absent && (inside(column.span.offset) || inside(column.span.end()))) return id;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> first_surplus_unit(const read::Batch& batch, const read::Row& row,
                                                const spec::Table& table) {
  const std::size_t at = batch.slice(row, {table.row_length, row.width}).find_first_not_of(' ');
  return at == std::string_view::npos ? std::nullopt : std::optional(table.row_length + to_u32(at));
}

bool settle_shape(TypedBatch& typed, std::uint32_t index) {
  const File& file = *typed.file;
  const spec::Table& table = file.spec().table(typed.tables[index]);
  read::Row& row = typed.batch.rows[index];
  if (row.damage != read::Damage::none || !has_width_of(file, row, table)) return false;
  if (file.is_fixed(table)) {
    if (file.framing.units == spec::Units::bytes &&
        column_cutting_a_character(typed.batch, row, table))
      return false;
    return row.width == table.row_length ||
           (ends_in_padding(row, table) && !first_surplus_unit(typed.batch, row, table));
  }
  if (row.width > table.columns.size() && takes_rest(file, table))
    join_rest(typed, row, table.columns.size());
  return width_suffices(file, table) ||
         std::ranges::all_of(file.header.unnamed, [&](std::uint32_t field) {
           return is_blank(typed.batch.field(row, field));
         });
}

}  // namespace flatproof::engine

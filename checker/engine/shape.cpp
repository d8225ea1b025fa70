#include "engine/shape.hpp"

#include <algorithm>

#include "engine/regroup.hpp"
#include "value/text.hpp"

namespace flatproof::engine {
namespace {

/// Trimming can shorten left-aligned text. A row that stops inside anything else has lost data.
bool ends_in_padding(std::uint32_t width, const spec::Table& table) {
  return std::ranges::none_of(table.columns, [&](const spec::Column& column) {
    const bool cut = !column.absent && column.span.offset < width && width < column.span.end();
    return cut && column.padding != spec::Padding::after;
  });
}

bool ends_inside_segment(const File& file, const read::Batch& batch, const read::Row& row,
                         const spec::Table& host) {
  return host.has_segments &&
         std::ranges::any_of(file.spec().tables, [&](const spec::Table& inner) {
           if (inner.origin != spec::Origin::segment || inner.host != host.base ||
               row.width <= inner.segments.offset || row.width >= inner.segments.end())
             return false;
           const std::uint32_t width = (row.width - inner.segments.offset) % inner.row_length;
           return !is_blank(batch.slice(row, {row.width - width, width})) &&
                  !ends_in_padding(width, inner);
         });
}

/// The rest of a row is text, and on a continuation line it simply goes on.
std::string rest_of(const TypedBatch& typed, const read::Row& row, std::uint32_t first) {
  thread_local read::PlainRow plain;
  const spec::Framing& framing = typed.file->framing;
  std::string text;
  if (!read::read_plainly(typed.batch.text(row), true, framing, plain)) return text;
  for (std::size_t i = first; i < plain.fields.size(); ++i) {
    if (i > first && !plain.fields[i].continues) text += framing.separator;
    text += plain.value(i);
  }
  return text;
}

/// Rewrites a row to have one field a column, and after them those of its segments.
bool regroup(TypedBatch& typed, read::Row& row, const spec::Table& table) {
  const spec::Framing& framing = typed.file->framing;
  const std::vector<std::string_view> fields = typed.batch.fields(row);
  std::vector<FieldRun> runs;
  if (typed.file->follows_header(table)) {
    for (std::uint32_t i = 0; i < typed.file->header.width; ++i) runs.push_back({i, 1});
  } else {
    runs = deal_fields(table, fields, 0);
  }
  const auto surplus =
      std::span(fields).subspan(std::min<std::size_t>(end_of(runs), fields.size()));
  const bool fits = framing.loose_padding
                        ? table.has_segments || std::ranges::all_of(surplus, is_blank)
                        : end_of(runs) <= fields.size() && (table.has_segments || surplus.empty());
  if (!fits) return false;

  Names texts;
  for (const FieldRun run : runs) texts.push_back(join_fields(fields, run, framing.separator));
  if (table.columns.back().takes_rest && runs.back().count > 1)
    texts.back() = rest_of(typed, row, runs.back().first);
  if (table.has_segments) texts.insert(texts.end(), surplus.begin(), surplus.end());
  typed.batch.rewrite(row, std::vector<std::string_view>(texts.begin(), texts.end()));
  return true;
}

}  // namespace

bool is_regrouped(const File& file, const spec::Table& table) {
  return table.is_regrouped() && file.layout().framing.format == spec::Format::delimited &&
         !file.follows_header(table);
}

bool has_width_of(const File& file, const read::Row& row, const spec::Table& table) {
  const std::uint32_t width = file.width_of(table);
  // A delimited table that is only a marker says nothing about its fields.
  if (row.width == width || width == 0) return true;
  if (file.framing.line_end_in_length && row.width + 2 == width) return true;
  return file.framing.loose_padding || is_regrouped(file, table);
}

bool width_suffices(const File& file, const spec::Table& table) {
  return file.follows_header(table) ? file.header.unnamed.empty() : !is_regrouped(file, table);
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

bool is_trimmed(const File& file, const read::Batch& batch, const read::Row& row,
                const spec::Table& table) {
  return file.is_fixed(table) && row.damage == read::Damage::none &&
         row.width != table.row_length && ends_in_padding(row.width, table) &&
         !ends_inside_segment(file, batch, row, table) && !first_surplus_unit(batch, row, table);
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
    return row.width == table.row_length || is_trimmed(file, typed.batch, row, table);
  }
  if (table.columns.empty()) return true;
  if ((row.width != file.width_of(table) || is_regrouped(file, table)) &&
      !regroup(typed, row, table))
    return false;
  return !file.follows_header(table) ||
         std::ranges::all_of(file.header.unnamed, [&](std::uint32_t field) {
           return is_blank(typed.batch.field(row, field));
         });
}

}  // namespace flatproof::engine

#include "infer/columns.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "infer/cuts.hpp"
#include "infer/names.hpp"
#include "infer/rows.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

/// What it holds and where it starts, so that cutting another column never renames it.
std::string name_by_place(const Column& column, std::span<const std::string_view> fields) {
  std::string_view kind = column.is_number() ? "number" : "text";
  if (column.type == spec::ColumnType::decimal) kind = "amount";
  if (column.date) kind = "date";
  if (!fields.empty() && std::ranges::all_of(fields, is_blank)) kind = "filler";
  return fmt::format("{}_{}", kind, column.span.offset + 1);
}

Column column_of(const Table& table, Span span, bool is_fixed, const std::string& heading = "") {
  Column column;
  column.span = span;
  column.heading = heading;
  column.is_marker = !table.marker.empty() && span.offset == table.marker_at.offset;
  if (column.is_marker) {
    column.name = "record_type";
    return column;
  }
  const std::vector<std::string_view> fields = table.fields(span);
  find_type(column, fields, is_fixed);
  column.sensitive = looks_sensitive(column, fields);
  column.name = name_by_place(column, fields);
  return column;
}

void doubt_boundaries(const Grid& grid, const Cuts& cuts, Column& column) {
  constexpr std::uint32_t kWidestLikelyNumber = 13;
  const auto [offset, width] = column.span;
  if (cuts[offset] == Cuts::Mark::guessed)
    column.doubts.emplace_back("the sample does not show just where this column starts");
  if (width > kWidestLikelyNumber && grid.end_of(offset, &Position::is_digits) >= offset + width)
    column.doubts.emplace_back("these digits may be several columns");
}

void find_fixed_columns(Table& table) {
  const Grid grid(table);
  Cuts cuts(grid.width());
  if (table.is_filler) cuts.join({0, grid.width()});
  if (!table.marker.empty()) cuts.enclose(table.marker_at);
  cut_at_shapes(grid, cuts);
  const std::vector<std::uint32_t> numbers = cut_at_padding(grid, cuts);
  join_mixed_codes(grid, cuts);
  cut_at_changes(grid, cuts);
  share_out_blanks(grid, numbers, cuts);
  for (Span span; span.end() < grid.width();) {
    span = cuts.after(span.end());
    table.columns.push_back(column_of(table, span, true));
    if (!table.is_filler) doubt_boundaries(grid, cuts, table.columns.back());
  }
}

void find_headed_columns(Table& table, const Headings& headings) {
  const std::uint32_t width = to_u32(std::ranges::max(table.rows, {}, &Row::width)->width());
  Namer namer;
  for (std::size_t i = 0; i < headings.size() && headings[i].offset < width; ++i) {
    const std::uint32_t end =
        i + 1 < headings.size() ? std::min(headings[i + 1].offset, width) : width;
    Column column =
        column_of(table, {headings[i].offset, end - headings[i].offset}, true, headings[i].text);
    column.name = namer.name(column.heading, column.name);
    if (column.is_number()) column.padding = spec::Padding::both;
    table.columns.push_back(std::move(column));
  }
}

void find_delimited_columns(Table& table, const Headings& headings) {
  const std::size_t width = std::max(usual_width(table.rows), headings.size());
  Namer namer;
  for (std::uint32_t i = 0; i < width; ++i) {
    Column column = column_of(table, {i, 1}, false, i < headings.size() ? headings[i].text : "");
    column.name = namer.name(column.heading, column.name);
    table.columns.push_back(std::move(column));
  }
  const auto wide =
      std::ranges::find_if(table.rows, [&](auto* row) { return row->width() > width; });
  if (wide == table.rows.end()) return;
  Column& last = table.columns.back();
  drop_type(last);
  last.takes_rest = true;
  last.sensitive |= std::ranges::any_of(table.columns, &Column::sensitive);
  last.doubts = {fmt::format(
      "{} has {}, where most have {}; if that is a fault, take out `rest`, which lets it pass",
      where(**wide), counted((*wide)->width(), "field"), width)};
}

}  // namespace

Table& main_table(Draft& draft) {
  return *std::ranges::max_element(
      draft.tables, {}, [](const Table& table) { return table.is_filler ? 0 : table.rows.size(); });
}

void allow_short_rows(Draft& draft) {
  for (const Table& table : draft.tables) {
    const std::size_t width = table.columns.back().span.end();
    const auto row =
        std::ranges::find_if(table.rows, [&](auto* each) { return each->width() < width; });
    if (row == table.rows.end()) continue;
    draft.framing.loose_padding = true;
    return draft.doubts.push_back(fmt::format(
        "{} has {} of {}; if that is a fault, take out `loose_padding`, which lets it pass",
        where(**row), (*row)->width(), counted(width, draft.is_fixed() ? "position" : "field")));
  }
}

void find_columns(Draft& draft, const Headings& headings) {
  const Table& main = main_table(draft);
  for (Table& table : draft.tables) {
    const bool is_headed = &table == &main && !headings.empty();
    if (!draft.is_fixed()) {
      find_delimited_columns(table, is_headed ? headings : Headings());
    } else if (is_headed && table.marker_at.offset == 0) {
      find_headed_columns(table, headings);
    } else {
      find_fixed_columns(table);
    }
  }
}

void doubt_few_rows(Draft& draft) {
  for (Table& table : draft.tables) {
    if (draft.is_fixed() && table.rows.size() < 10 && table.columns.size() > 3 &&
        table.columns[1].heading.empty())
      table.doubts.push_back(
          fmt::format("its columns rest on {}", counted(table.rows.size(), "row")));
  }
}

Column& column_at(Table& table, Span span) {
  const auto find = [&] {
    return std::ranges::find_if(table.columns,
                                [&](const Column& column) { return coincide(column.span, span); });
  };
  if (find() != table.columns.end()) return *find();
  std::vector<Column> columns{column_of(table, span, true)};
  for (Column& old : table.columns) {
    const auto [offset, width] = old.span;
    if (old.span.end() <= span.offset || offset >= span.end()) {
      columns.push_back(std::move(old));
      continue;
    }
    if (offset < span.offset)
      columns.push_back(column_of(table, {offset, span.offset - offset}, true));
    if (offset + width > span.end())
      columns.push_back(column_of(table, {span.end(), offset + width - span.end()}, true));
  }
  std::ranges::sort(columns, {}, [](const Column& column) { return column.span.offset; });
  table.columns = std::move(columns);
  return *find();
}

}  // namespace flatproof::infer

// Rows inside rows: the objects of a JSON cell, and the segments that repeat along a row. Both
// become a batch of their own, of delimited rows, so that every check runs on them unchanged.
#include <algorithm>
#include <utility>

#include "engine/inspect.hpp"
#include "engine/regroup.hpp"
#include "value/json_cell.hpp"

namespace flatproof::engine {
namespace {

using Fields = std::vector<std::string_view>;

/// `start` is where a segment starts in its host: a unit, or a field.
void append_row(TypedBatch& rows, const RowView& host, std::span<const std::string_view> fields,
                std::uint32_t start) {
  rows.batch.append(fields);
  rows.host_rows.push_back(host.index());
  rows.host_starts.push_back(start);
}

/// The column for a key, or `kNone`. Objects mostly list their keys in the table's order, so
/// `likely` is first.
ColumnId column_for(const spec::Table& table, std::string_view key, ColumnId likely) {
  if (likely < table.columns.size() && table.columns[likely].heading == key) return likely;
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    if (equal_ignoring_case(table.columns[id].heading, key)) return id;
  }
  return kNone;
}

/// False also if an object has a key twice, for then readers disagree on its value.
bool read_objects(const RowView& host, const spec::Table& table, TypedBatch& rows) {
  thread_local JsonCell cell;
  thread_local Fields fields;
  thread_local std::vector<std::uint8_t> given;
  const std::string_view text = host.own_field(table.host_column).text;
  if (is_blank(text)) return true;
  if (cell.read(text)) return false;

  const auto width = to_u32(table.columns.size());
  fields.assign(cell.objects() * width, {});
  given.assign(fields.size(), 0);
  ColumnId likely = 0;
  for (const JsonCell::Member& member : cell.members()) {
    const ColumnId column = column_for(table, member.key, likely);
    if (column == kNone) continue;
    const std::size_t at = member.object * width + column;
    if (std::exchange(given[at], 1) != 0) return false;
    fields[at] = member.text;
    likely = column + 1 < width ? column + 1 : 0;
  }
  for (std::size_t object = 0; object < cell.objects(); ++object) {
    append_row(rows, host, std::span(fields).subspan(object * width, width), 0);
  }
  return true;
}

/// False if a column's edge falls inside a character.
bool read_fixed_segments(const RowView& host, const spec::Table& table, TypedBatch& rows) {
  thread_local Fields fields;
  const read::Batch& batch = host.typed().batch;
  for (std::uint32_t start = table.segments.offset; start < table.segments.end();
       start += table.row_length) {
    if (is_blank(batch.slice(host.row(), {start, table.row_length}))) continue;
    fields.clear();
    for (const spec::Column& column : table.columns) {
      fields.push_back(
          read::unpadded(batch.slice(host.row(), {start + column.span.offset, column.span.width}),
                         column.padding));
    }
    if (host.row().mapped && !std::ranges::all_of(fields, is_utf8)) return false;
    append_row(rows, host, fields, start);
  }
  return true;
}

/// They follow the host's own columns. False if the last is not whole.
bool read_delimited_segments(const RowView& host, const spec::Table& table, TypedBatch& rows) {
  const spec::Framing& framing = host.file().framing;
  const Fields fields = host.typed().batch.fields(host.row());
  const auto own = to_u32(host.table().columns.size());
  for (std::uint32_t first = own; first < fields.size();) {
    const std::vector<FieldRun> runs = deal_fields(table, fields, first);
    if (end_of(runs) == first || (end_of(runs) > fields.size() && !framing.loose_padding))
      return false;
    Names texts;
    for (const FieldRun run : runs) texts.push_back(join_fields(fields, run, framing.separator));
    if (!std::ranges::all_of(texts, is_blank))
      append_row(rows, host, Fields(texts.begin(), texts.end()), first - own);
    first = end_of(runs);
  }
  return true;
}

bool read_rows_in(const RowView& host, const spec::Table& table, TypedBatch& rows) {
  if (table.origin == spec::Origin::json) return read_objects(host, table, rows);
  return host.file().is_fixed(host.table()) ? read_fixed_segments(host, table, rows)
                                            : read_delimited_segments(host, table, rows);
}

}  // namespace

void read_embedded_rows(Work& work, TableId id) {
  const spec::Table& table = work.file().spec().table(id);
  if (!work.embedded[id]) work.embedded[id] = std::make_unique<Embedded>();
  auto& [rows, unreadable_hosts] = *work.embedded[id];
  rows.host = &work.typed;
  rows.host_rows.clear();
  rows.host_starts.clear();
  rows.batch.clear();
  unreadable_hosts.clear();

  for (std::uint32_t row = 0; row < work.size(); ++row) {
    const RowView host(work.typed, row);
    if (!host.has_table() || host.table().base != table.host) continue;
    const std::size_t before = rows.host_rows.size();
    if (host.sound() && read_rows_in(host, table, rows)) continue;
    rows.batch.rows.resize(before);
    rows.host_rows.resize(before);
    rows.host_starts.resize(before);
    unreadable_hosts.push_back(row);
    if (host.sound()) work.faults.push_back({row, Fault::Kind::bad_embedded, id});
  }

  rows.batch.owned = to_u32(rows.batch.rows.size());
  rows.reset(work.file());
  rows.sound.assign(rows.batch.owned, 1);
  std::ranges::fill(rows.tables, id);
  for (std::uint32_t row = 0; row < rows.batch.owned; ++row) rows.rows_of[id].push_back(row);
}

}  // namespace flatproof::engine

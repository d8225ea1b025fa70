#include <algorithm>

#include "engine/inspect.hpp"
#include "value/json_cell.hpp"

namespace flatproof::engine {
namespace {

/// The column for a key. Objects mostly list their keys in the table's order, so `likely` is first.
std::optional<ColumnId> column_for(const spec::Table& table, std::string_view key,
                                   ColumnId likely) {
  if (likely < table.columns.size() && table.columns[likely].heading == key) return likely;
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    if (equal_ignoring_case(table.columns[id].heading, key)) return id;
  }
  return std::nullopt;
}

/// False if an object has a key twice, for then readers disagree on its value.
bool append_rows(const JsonCell& cell, const spec::Table& table, std::uint32_t host_row,
                 TypedBatch& rows) {
  thread_local std::vector<std::string_view> fields;
  thread_local std::vector<bool> given;
  const std::size_t width = table.columns.size();
  fields.assign(cell.objects() * width, {});
  given.assign(fields.size(), false);
  ColumnId likely = 0;
  for (const JsonCell::Member& member : cell.members()) {
    const auto column = column_for(table, member.key, likely % to_u32(width));
    if (!column) continue;
    const std::size_t at = member.object * width + *column;
    if (given[at]) return false;
    given[at] = true;
    fields[at] = member.text;
    likely = *column + 1;
  }
  for (std::size_t object = 0; object < cell.objects(); ++object) {
    read::Row& row =
        rows.batch.rows.emplace_back(read::Row{kPadding, 0, 0, 0, 0, read::Damage::none, false});
    rows.batch.rewrite(row, std::span(fields).subspan(object * width, width));
    rows.host_rows.push_back(host_row);
  }
  return true;
}

}  // namespace

void read_json_rows(Work& work, TableId id) {
  const File& file = work.file();
  const spec::Table& table = file.spec().table(id);
  if (!work.embedded[id]) work.embedded[id] = std::make_unique<Embedded>();
  auto& [rows, unreadable_hosts] = *work.embedded[id];
  rows.host = &work.typed;
  rows.host_rows.clear();
  rows.batch.rows.clear();
  rows.batch.bounds.clear();
  rows.batch.resize_text(0);
  unreadable_hosts.clear();

  JsonCell cell;
  for (std::uint32_t row = 0; row < work.size(); ++row) {
    const RowView host(work.typed, row);
    if (!host.has_table() || host.table().base != table.host) continue;
    const spec::Field field = host.own_field(table.host_column);
    if (field.readable &&
        (is_blank(field.text) || (!cell.read(field.text) && append_rows(cell, table, row, rows))))
      continue;
    unreadable_hosts.push_back(row);
    if (field.readable) work.faults.push_back({row, Fault::Kind::bad_json, id});
  }

  rows.batch.owned = to_u32(rows.batch.rows.size());
  rows.reset(file);
  rows.sound.assign(rows.batch.owned, 1);
  std::ranges::fill(rows.tables, id);
  for (std::uint32_t row = 0; row < rows.batch.owned; ++row) rows.rows_of[id].push_back(row);
}

}  // namespace flatproof::engine

// A row's values are kept as one text: each source's number and its value, both ended by NUL. No
// value that XML can hold has one.
#include "deliver/staging.hpp"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "checks/unique.hpp"
#include "deliver/ledger.hpp"

namespace flatproof::deliver {
namespace {

/// A number or a date is the same key however a spreadsheet has spelled it.
std::string key_part(const spec::Field& field) {
  const spec::Type type = type_of(*field.column);
  const spec::Value value = spec::value_of(field, type);
  if (!value.known()) return std::string(field.text);
  return type == spec::Type::number ? to_string(spec::shortest(value.number()))
                                    : to_string(value, type);
}

}  // namespace

Staging::Staging(const plan::Plan& plan)
    : spec_(plan.spec),
      mapping_(*plan.mapping),
      sources_(spec_.tables.size()),
      key_(spec_.record->key),
      rows_("",
            {"staging", 0, 0, "CREATE TABLE row (record, number, of_table, texts, key, label)"}) {
  std::ranges::sort(key_, {}, [&](spec::ColumnId id) {
    return to_lower(spec_.table(mapping_.root).columns[id].name);
  });
  for (wsdl::SourceId id = 0; id < mapping_.sources.size(); ++id) {
    if (!mapping_.sources[id].constant) sources_[mapping_.sources[id].table].push_back(id);
  }
}

bool Staging::has_typed_key() const {
  return std::ranges::any_of(key_, [&](spec::ColumnId id) {
    return spec_.table(mapping_.root).columns[id].type != spec::ColumnType::text;
  });
}

Staging::Load Staging::stage(const std::function<void()>& check) {
  const std::int64_t first = rows_.last_id() + 1;
  start_load();
  rows_.transaction(check);
  return {first, rows_.last_id(), records()};
}

void Staging::add_values(const engine::RowView& view, spec::TableId table) {
  for (const wsdl::SourceId id : sources_[table]) {
    const std::string text = convert(*mapping_.sources[id].conversion, view, scratch_).text;
    scratch_.forget_text();
    if (!text.empty()) (values_.append(fmt::format_int(id).c_str()) += '\0').append(text) += '\0';
  }
}

void Staging::visit(const engine::RowView& view, const Position& position) {
  if (!view.sound()) return;
  const spec::TableId table = view.table().base;
  values_.clear();
  add_values(view, table);
  std::string key;
  std::string label;
  if (position.starts_record) {
    if (table != mapping_.root) add_values(view, mapping_.root);
    for (const spec::ColumnId column : key_)
      key.append(key.empty() ? "" : kKeyJoint).append(key_part(view.own_field(column)));
    label = checks::key_datum(view, table, plan::key_columns(spec_, table)).text(Reveal::values);
  }
  rows_.run("INSERT INTO row VALUES (?, ?, ?, ?, ?, ?)",
            {stored(position.record), stored(position.row), stored(table), values_, key, label});
}

Staging::Cursor Staging::read(const Load& load) {
  return Cursor(rows_.query("SELECT * FROM row WHERE rowid BETWEEN ? AND ? ORDER BY record, number",
                            {load.first_row, load.last_row}));
}

std::optional<StagedRecord> Staging::Cursor::next() {
  if (!has_row_) return std::nullopt;
  const std::int64_t number = rows_.number(0);
  StagedRecord record{static_cast<std::uint64_t>(number), std::string(rows_.text(4)),
                      std::string(rows_.text(5))};
  for (; has_row_ && rows_.number(0) == number; has_row_ = rows_.next()) {
    StagedRow& row = record.rows.emplace_back(
        StagedRow{static_cast<std::uint64_t>(rows_.number(1)), to_u32(rows_.number(2))});
    Names parts = absl::StrSplit(std::string(rows_.text(3)), '\0');
    wsdl::SourceId source = 0;
    for (std::size_t i = 0; absl::SimpleAtoi(parts[i], &source); i += 2)
      row.values.emplace_back(source, std::move(parts[i + 1]));
    record.bytes += rows_.text(3).size();
  }
  return record;
}

}  // namespace flatproof::deliver

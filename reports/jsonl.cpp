#include "reports/jsonl.hpp"

#include <fmt/format.h>

#include "value/json_text.hpp"

namespace flatproof::reports {

JsonLines::JsonLines(const spec::Spec& spec, Output& output) : output_(output) {
  for (const spec::Table& table : spec.tables) {
    Template& row = templates_.emplace_back(Template{"{\"table\":", {}});
    append_json(row.start, table.name);
    row.start += ",\"line\":";
    for (spec::ColumnId id = 0; id < table.columns.size(); ++id) {
      if (table.columns[id].absent) continue;
      std::string key = row.keys.empty() ? "" : ",";
      append_json(key, table.columns[id].name);
      row.keys.emplace_back(id, key + ":");
    }
  }
}

void JsonLines::format(spec::TableId table, std::uint64_t line,
                       std::span<const std::string_view> fields, std::string& out) const {
  out += templates_[table].start;
  out += fmt::format_int(line).c_str();
  out += ",\"values\":{";
  for (const auto& [column, key] : templates_[table].keys) {
    out += key;
    append_json(out, fields[column]);
  }
  out += "}}\n";
}

}  // namespace flatproof::reports

#include "reports/jsonl.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::reports {

JsonRow::JsonRow(const spec::Spec& spec, const Selection& selection)
    : templates_(spec.tables.size()) {
  for (spec::TableId id = 0; id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    if (!selection.has(spec, id)) continue;
    Template& row = templates_[id];
    row.start = fmt::format(R"({{"table":{},"line":)", in_quotes(table.name));
    for (const spec::ColumnId column : selection.columns_of(table))
      row.keys.emplace_back(column, fmt::format("{}{}:", row.keys.empty() ? "" : ",",
                                                in_quotes(table.column(column).name)));
  }
}

void JsonRow::operator()(const engine::RowView& row, std::string& out) const {
  const Template& shape = templates_[row.table_id()];
  if (shape.start.empty()) return;
  const engine::RowView outer = row.outermost();
  const fmt::format_int line(outer.typed().batch.line(outer.row()));
  out.append(shape.start).append(line.data(), line.size()).append(",\"values\":{");
  const engine::FieldTexts fields(row);
  for (const auto& [column, key] : shape.keys) append_json(out += key, fields[column]);
  out += "}}\n";
}

}  // namespace flatproof::reports

#include "reports/csv_row.hpp"

#include <algorithm>

#include "reports/csv.hpp"
#include "value/text.hpp"

namespace flatproof::reports {

CsvRow::CsvRow(const spec::Spec& spec, const Selection& selection)
    : templates_(spec.tables.size()) {
  std::map<std::string, std::size_t> places;
  for (spec::TableId id = 0; id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    if (!selection.has(spec, id) ||
        (selection.tables().empty() && is_control(spec, spec.table(spec.placed(id)))))
      continue;
    Template& row = templates_[id].emplace();
    append_csv(row.name, table.name);
    for (const spec::ColumnId each : selection.columns_of(table)) {
      const spec::Column& column = table.column(each);
      const std::size_t place =
          places.try_emplace(to_lower(column.name), places.size()).first->second;
      if (place == headings_.size()) headings_.push_back(column.name);
      row.cells.resize(std::max(row.cells.size(), place + 1));
      row.cells[place].emplace(Cell{each, {column, write::plain(column)}});
    }
  }
  selection.require_columns_in(spec, [&](spec::TableId id) { return templates_[id].has_value(); });
  names_tables_ =
      std::ranges::count_if(templates_, [](auto& each) { return each.has_value(); }) > 1;
  for (auto& row : templates_) {
    if (row) row->cells.resize(headings_.size());
  }
}

std::string CsvRow::header() const {
  std::string text;
  if (names_tables_) {
    const bool is_taken = std::ranges::any_of(
        headings_, [](auto& each) { return equal_ignoring_case(each, "table"); });
    text = is_taken ? "_table" : "table";
  }
  for (const std::string& heading : headings_) append_csv(text += text.empty() ? "" : ",", heading);
  return text + "\n";
}

template <typename Append>
void CsvRow::append_cells(const Template& shape, const engine::RowView& row, std::string& out,
                          Append append) {
  const engine::FieldTexts fields(row);
  std::string respelled;
  for (const std::optional<Cell>& cell : shape.cells) {
    if (cell) {
      const std::string_view text = fields[cell->column];
      // A value that is not of its type has its finding, and goes as it is.
      const bool is_respelled = !cell->reformat.copies() && !text.empty() &&
                                cell->reformat.apply(text, respelled) == write::Misfit::none;
      append(out, is_respelled ? respelled : text);
    }
    out += ',';
  }
}

void CsvRow::operator()(const engine::RowView& row, std::string& out) const {
  const std::optional<Template>& shape = templates_[row.table_id()];
  if (!shape) return;
  const std::size_t start = out.size();
  if (names_tables_) out.append(shape->name) += ',';

  // Few rows need quotes, and one look at a whole row costs far less than one at each field.
  const std::size_t first_cell = out.size();
  append_cells(*shape, row, out, [](std::string& line, std::string_view text) { line += text; });
  if (count_csv_marks(std::string_view(out).substr(first_cell)) > shape->cells.size()) {
    out.resize(first_cell);
    append_cells(*shape, row, out, append_csv);
  }
  // An empty line would be no row.
  if (out.size() <= start + 1) out.replace(start, 1, "\"\",");
  out.back() = '\n';
}

}  // namespace flatproof::reports

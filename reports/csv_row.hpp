#pragma once

#include "engine/row_view.hpp"
#include "reports/selection.hpp"
#include "write/reformat.hpp"

namespace flatproof::reports {

/// A row as a line of RFC 4180 CSV, with values that can be read without the layout. Rows of
/// several tables share one set of columns, by name, after one that names the table.
class CsvRow {
 public:
  /// Unless tables are chosen, headers and trailers are left out.
  CsvRow(const spec::Spec& spec, const Selection& selection);

  [[nodiscard]] std::string header() const;

  void operator()(const engine::RowView& row, std::string& out) const;

 private:
  struct Cell {
    spec::ColumnId column;
    write::Reformat reformat;
  };
  struct Template {
    std::string name;
    std::vector<std::optional<Cell>> cells;  // by heading
  };

  template <typename Append>
  static void append_cells(const Template& shape, const engine::RowView& row, std::string& out,
                           Append append);

  Names headings_;
  std::vector<std::optional<Template>> templates_;  // by table
  bool names_tables_ = false;
};

}  // namespace flatproof::reports

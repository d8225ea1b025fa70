#pragma once

#include "reports/selection.hpp"
#include "reports/text_rows.hpp"

namespace flatproof::reports {

/// A row as one line: `{"table": ..., "line": ..., "values": {column: text}}`.
class JsonRow {
 public:
  JsonRow(const spec::Spec& spec, const Selection& selection);

  void operator()(const engine::RowView& row, std::string& out) const;

 private:
  struct Template {
    std::string start;  // empty if the table is left out
    std::vector<std::pair<spec::ColumnId, std::string>> keys;
  };

  std::vector<Template> templates_;  // by table
};

}  // namespace flatproof::reports

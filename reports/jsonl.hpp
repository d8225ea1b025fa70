#pragma once

#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "reports/output.hpp"

namespace flatproof::reports {

/// Writes each row as one line: `{"table": ..., "line": ..., "values": {column: text}}`.
class JsonLines : public engine::RowWriter {
 public:
  JsonLines(const spec::Spec& spec, Output& output);

  void format(spec::TableId table, std::uint64_t line, std::span<const std::string_view> fields,
              std::string& out) const override;
  void write(std::string_view formatted) override { output_.write(formatted); }

 private:
  struct Template {
    std::string start;
    std::vector<std::pair<spec::ColumnId, std::string>> keys;
  };

  Output& output_;
  std::vector<Template> templates_;  // by table
};

}  // namespace flatproof::reports

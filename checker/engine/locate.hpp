#pragma once

#include <cstddef>
#include <optional>

#include "engine/regroup.hpp"
#include "engine/row_view.hpp"
#include "value/finding.hpp"

namespace flatproof::engine {

/// Gives a finding its place: file, line, position, table, row, column, value and excerpt.
/// All that it shows of a row passes through here, and is masked here.
class Locator {
 public:
  Locator(const RowView& row, bool with_excerpt);

  void at_row(Finding& finding) const;
  void at_column(Finding& finding, ColumnId column) const;
  void at_rule(Finding& finding, const plan::Rule& rule) const {
    rule.columns.empty() ? at_row(finding) : at_column(finding, rule.columns[0]);
  }
  void at_bytes(Finding& finding, ByteRange range) const;

  /// The row's fields as they are written. Only for a delimited row.
  [[nodiscard]] const read::PlainRow& written() const;

  [[nodiscard]] ByteRange bytes_of(spec::Span span) const;
  [[nodiscard]] ByteRange bytes_of_column(ColumnId id) const;

 private:
  [[nodiscard]] ByteRange bytes_of(FieldRun run) const;
  [[nodiscard]] ByteRange bytes_in_segment(ColumnId id) const;
  [[nodiscard]] std::vector<ByteRange> secret_ranges() const;
  [[nodiscard]] std::vector<Excerpt::Column> columns_near(ByteRange mark, ByteRange line) const;
  [[nodiscard]] Datum masked(ByteRange range) const;

  RowView row_;
  RowView outer_;  // the row of the file that it is, or is inside
  std::string_view text_;
  bool with_excerpt_;
  mutable const read::PlainRow* written_ = nullptr;
};

/// A row in a JSON cell has no position of its own, so a message says which item it is.
void name_json_item(const RowView& row, Message& message);

/// The key of the record that a row of the file is in, or else its number; nothing if it has none.
[[nodiscard]] std::optional<Datum> record_name(const RowView& row);

}  // namespace flatproof::engine

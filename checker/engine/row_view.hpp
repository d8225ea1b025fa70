#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "engine/typed_batch.hpp"

namespace flatproof::engine {

/// One row of a batch, as an expression sees it.
class RowView : public spec::Scope {
 public:
  RowView(const TypedBatch& typed, std::uint32_t row) : RowView(typed, row, typed.tables[row]) {}

  /// The row as if it were of `table`, for a row that is still being typed.
  RowView(const TypedBatch& typed, std::uint32_t row, TableId table)
      : typed_(&typed), row_(row), table_(table) {}

  /// Reads malformed rows too, its own and those around it. Markers do: one short header should
  /// not change what all the rows under it are.
  [[nodiscard]] RowView lenient() const;

  [[nodiscard]] const TypedBatch& typed() const { return *typed_; }
  [[nodiscard]] std::uint32_t index() const { return row_; }
  [[nodiscard]] const read::Row& row() const { return typed_->batch.rows[row_]; }
  [[nodiscard]] const File& file() const { return *typed_->file; }
  [[nodiscard]] bool has_table() const { return table_ != TypedBatch::kNoTable; }
  [[nodiscard]] TableId table_id() const { return table_; }
  [[nodiscard]] const spec::Table& table() const { return file().spec().table(table_); }
  [[nodiscard]] bool sound() const { return typed_->sound[row_] != 0; }

  /// The row of the file that this is, or is inside.
  [[nodiscard]] RowView outermost() const;
  [[nodiscard]] Role role() const;

  [[nodiscard]] std::uint64_t row_in_table() const;
  [[nodiscard]] std::uint64_t records_so_far() const;

  [[nodiscard]] spec::Field own_field(ColumnId id) const;

  /// The row that `ref` reads from; nothing if there is none.
  [[nodiscard]] std::optional<RowView> follow(const spec::ColumnRef& ref) const;

  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override;
  [[nodiscard]] std::uint64_t row_number() const override;
  [[nodiscard]] std::uint64_t sequence() const override;

 private:
  [[nodiscard]] std::uint32_t link(plan::Link link) const;

  const TypedBatch* typed_;
  std::uint32_t row_;
  TableId table_;
  bool lenient_ = false;
};

/// The texts of one row's own fields, for a loop over them all.
class FieldTexts {
 public:
  explicit FieldTexts(const RowView& view)
      : view_(view),
        batch_(view.typed().batch),
        row_(view.row()),
        table_(view.table()),
        is_fixed_(view.file().is_fixed(table_)) {
    if (view.file().follows_header(table_)) field_of_ = view.file().header.field_of;
  }

  /// The column is not absent.
  [[nodiscard]] std::string_view operator[](ColumnId id) const {
    if (spec::is_derived(id)) [[unlikely]] {
      return view_.own_field(id).text;
    }
    if (is_fixed_)
      return read::unpadded(batch_.slice(row_, table_.columns[id].span),
                            table_.columns[id].padding);
    const std::uint32_t index = id < field_of_.size() ? field_of_[id] : id;
    return index < row_.width ? batch_.field(row_, index) : "";
  }

 private:
  const RowView& view_;
  const read::Batch& batch_;
  const read::Row& row_;
  const spec::Table& table_;
  bool is_fixed_;
  std::span<const std::uint32_t> field_of_;
};

/// How many of some rising rows come no later than `row`.
[[nodiscard]] inline std::size_t count_up_to(std::span<const std::uint32_t> rows,
                                             std::uint32_t row) {
  // Mostly they are all the rows from their first on.
  if (!rows.empty() && row - rows[0] < rows.size() && rows[row - rows[0]] == row)
    return row - rows[0] + 1;
  return static_cast<std::size_t>(std::ranges::upper_bound(rows, row) - rows.begin());
}

/// The link that `ref` is read through.
[[nodiscard]] plan::Link link_for(const spec::Spec& spec, const spec::ColumnRef& ref);

}  // namespace flatproof::engine

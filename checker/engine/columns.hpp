#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checks/check.hpp"
#include "engine/row_view.hpp"
#include "read/cut.hpp"

namespace flatproof::engine {

/// Any rows of a batch, read one at a time.
class RowInputs : public spec::Inputs {
 public:
  RowInputs(const TypedBatch& typed, std::span<const std::uint32_t> rows)
      : typed_(typed), rows_(rows) {}

  [[nodiscard]] std::size_t size() const override { return rows_.size(); }
  void read(const spec::Expression& leaf, std::span<spec::Value> values) override;

 private:
  const TypedBatch& typed_;
  std::span<const std::uint32_t> rows_;
};

/// The sound rows of one table in a batch. It is reused from batch to batch.
class Columns : public checks::Rows, public spec::Inputs {
 public:
  /// Takes the table's sound rows, and forgets the columns of the batch before.
  void reset(const TypedBatch& typed, TableId table, spec::Scratch& scratch);

  [[nodiscard]] std::span<const std::uint32_t> all() const override { return rows_; }
  [[nodiscard]] std::span<const std::uint32_t> malformed() const { return malformed_; }

  std::span<const Cell> filled(ColumnId column) override;
  std::span<const Decimal> numbers(ColumnId column, const NumberFormat& format) override;
  const spec::Scope& scope(std::uint32_t row) override { return view_.emplace(*typed_, row); }
  spec::Values evaluate(const spec::Expression& expression) override;
  void find_misses(ColumnId column, checks::RowList& misses) override;

  [[nodiscard]] std::size_t size() const override { return rows_.size(); }
  void read(const spec::Expression& leaf, std::span<spec::Value> values) override;
  bool shortcut(const spec::Expression& node, std::span<spec::Value> values) override;

 private:
  struct Cut {
    ColumnId column = kNone;
    RawVector<Cell> cells;
    RawVector<Decimal> numbers;
    std::optional<NumberFormat> format;  // of `numbers`, once they are parsed
  };

  Cut& cut(ColumnId id);
  [[nodiscard]] bool is_of_this_table(const spec::Expression& leaf) const;

  void read_own(const spec::Expression& leaf, std::span<spec::Value> values);
  void read_previous(const spec::Expression& leaf, std::span<spec::Value> values);

  const TypedBatch* typed_ = nullptr;
  TableId table_ = 0;
  spec::Scratch* scratch_ = nullptr;
  std::span<const std::uint32_t> rows_;
  read::RowSet row_set_;
  RawVector<std::uint32_t> sound_;
  std::vector<std::uint32_t> malformed_;
  std::optional<RowView> view_;

  // A column that is read only once shares its room with the others, and so stays in the cache.
  std::vector<Cut> revisited_;
  Cut passing_;
};

}  // namespace flatproof::engine

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/diagnosis.hpp"
#include "plan/plan.hpp"
#include "read/batch.hpp"
#include "read/header.hpp"

namespace flatproof::engine {

using plan::kNone;
using spec::ColumnId;
using spec::TableId;
using Role = spec::Structure::Role;

/// What holds for every batch of one file.
struct File {
  const plan::Plan& plan;
  spec::LayoutId layout_id;
  std::string name;
  spec::Framing framing;
  read::Header header;
  Survey survey;           // empty while it is being made
  std::string preamble{};  // the text before its first row
  Names reader_names{};    // that `columnValue` knows

  [[nodiscard]] const spec::Spec& spec() const { return plan.spec; }
  [[nodiscard]] const spec::Layout& layout() const { return plan.spec.layouts[layout_id]; }
  [[nodiscard]] const plan::LayoutPlan& layout_plan() const { return plan.layouts[layout_id]; }

  [[nodiscard]] const Survey::Table& surveyed(TableId table) const {
    static const Survey::Table nothing;
    return survey.tables.empty() ? nothing : survey.tables[table];
  }
  [[nodiscard]] const checks::Habit* habit_of(plan::RuleId rule) const {
    return survey.habits.empty() || !survey.habits[rule] ? nullptr : &*survey.habits[rule];
  }

  /// Whether the header row, and not the layout, says where the table's fields are.
  [[nodiscard]] bool follows_header(const spec::Table& table) const {
    return header.present && table.base == layout().data_table;
  }
  [[nodiscard]] bool is_fixed(const spec::Table& table) const {
    return framing.format == spec::Format::fixed && !table.is_embedded();
  }
  [[nodiscard]] std::uint32_t field_index(const spec::Table& table, ColumnId column) const {
    return follows_header(table) && column < header.field_of.size() ? header.field_of[column]
                                                                    : column;
  }

  /// The units or the fields that a row of the table has.
  [[nodiscard]] std::uint32_t width_of(const spec::Table& table) const {
    if (is_fixed(table)) return table.row_length;
    return follows_header(table) ? header.width : to_u32(table.columns.size());
  }
};

/// What one `[[derive]]` has found for a batch.
struct DerivedRows {
  RawVector<spec::Entry> entries;  // by row, for the rows of its table
  TextList texts;                  // of an expression
};

/// A batch in which each row knows its table and the earlier rows that it can see.
struct TypedBatch {
  static constexpr std::uint16_t kNoTable = 0xFFFF;

  // The value of a link: no row, a row that should be there and is not, a row of an earlier batch,
  // or `kFirstRow` plus a row of this one.
  static constexpr std::uint32_t kNoRow = 0, kLostRow = 1, kCarried = 2, kFirstRow = 3;

  const File* file = nullptr;
  read::Batch batch;

  // By row.
  RawVector<std::uint16_t> tables;
  RawVector<spec::Structure::StateId> states;
  RawVector<std::uint8_t> sound;   // has its table's shape, so that its fields can be trusted
  RawVector<std::uint32_t> links;  // one for each of the layout's links

  std::vector<std::shared_ptr<const TypedBatch>> carried;  // by link
  std::vector<RawVector<std::uint32_t>> rows_of;           // by table
  RawVector<std::uint32_t> roots;                          // the rows that start a record

  std::vector<DerivedRows> derived;  // by derivation, once the batch is checked

  // How many came before this batch.
  std::vector<std::uint64_t> rows_before_of;
  std::uint64_t rows_before = 0;
  std::uint64_t records_before = 0;

  // For rows that are inside another batch's: that batch, and the row that holds each.
  const TypedBatch* host = nullptr;
  RawVector<std::uint32_t> host_rows;
  // Of a segment: its unit, or its field after the host's own.
  RawVector<std::uint32_t> host_starts;

  [[nodiscard]] std::size_t link_count() const { return carried.size(); }

  /// Drops all but the framed rows, ready for typing.
  void reset(const File& of);
};

/// A copy of one row that outlives its batch. With `and_links`, it can still see the rows it could.
[[nodiscard]] std::shared_ptr<const TypedBatch> keep_row(const TypedBatch& from, std::uint32_t row,
                                                         bool and_links);

}  // namespace flatproof::engine

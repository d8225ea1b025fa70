#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/columns.hpp"
#include "engine/fault.hpp"
#include "engine/typed_batch.hpp"
#include "orchestrate/misread.hpp"
#include "value/key.hpp"

namespace flatproof::engine {

/// Just before `row`, a group that totals need closes, or opens, or does both.
struct Boundary {
  std::uint32_t row;
  std::uint32_t extent;
  bool opens;
};

/// What one row adds to a total. It is listed where the total is kept `by` a key, and for a file's
/// first rows, so that a wrong total can be explained.
struct Share {
  std::uint32_t stretch;
  std::uint32_t total;
  std::uint64_t line;
  std::string_view key;
  Decimal amount;
};

/// A batch cut into stretches of rows, and each stretch's share of some totals. Stretch 0 is what
/// comes before the first start.
struct Stretches {
  RawVector<std::uint32_t> starts;
  RawVector<std::uint32_t> of_row;
  std::vector<RawVector<Decimal>> totals;  // by total, then by stretch
  std::vector<Share> shares;               // in the order of their stretches
};

/// Keys with their hashes, in row order. They view the batch, or `joined`.
struct KeyList {
  RawVector<std::uint32_t> rows;
  RawVector<Key> keys;
  RawVector<std::uint64_t> hashes;
  std::string joined;  // the text of keys of several columns
};

/// The rows of a table that are inside other rows.
struct Embedded {
  TypedBatch typed;
  std::vector<std::uint32_t> unreadable_hosts;
};

/// A batch as a `RowWriter` has formatted it.
struct Formatted {
  /// A field that cannot be written.
  struct Misfit {
    Wording wording;
    Place spec;
  };

  std::string text;
  RawVector<std::uint32_t> ends;  // by row: where its part of the text ends
  std::vector<Misfit> misfits;
  mutable std::any rows;  // whatever else the writer makes of them, which is its own to change

  void clear() {
    text.clear();
    ends.clear();
    misfits.clear();
  }

  /// Of rows `first` up to `end`.
  [[nodiscard]] std::string_view text_of(std::uint32_t first, std::uint32_t end) const {
    const std::size_t start = first == 0 ? 0 : ends[first - 1];
    return std::string_view(text).substr(start, end == first ? 0 : ends[end - 1] - start);
  }
};

/// One batch on its way through the engine, with all that each stage leaves for the next.
struct Work {
  // Frame.
  TypedBatch typed;
  std::uint64_t bytes_read = 0;

  // Type rows.
  std::vector<Boundary> boundaries;
  std::vector<std::uint32_t> misplaced;  // rows that leave the totals around them in doubt
  bool ends_mid_row = false;             // the file was cut off inside the last row
  std::vector<Fault> faults;

  // Check.
  std::vector<Diagnosis> diagnoses;
  std::vector<std::uint32_t> untried;  // rows, in order, that may be misread but got no repair
  std::vector<orchestrate::Misread> misreads;
  std::vector<Columns> columns;                     // by table
  std::vector<std::unique_ptr<Embedded>> embedded;  // by table
  std::vector<Stretches> extents;
  std::vector<KeyList> unique_keys;           // by `Plan::unique_rules`
  KeyList record_keys;                        // one for each root, or for each run of child rows
  Stretches record_stretches;                 // one for each of those
  std::vector<RawVector<Key>> record_values;  // by `Plan::record_columns`, then by row
  Formatted output;
  spec::Scratch scratch;

  // Merge.
  RawVector<std::uint32_t> record_ids;  // of each of `record_keys`, where rows find theirs by key

  [[nodiscard]] const File& file() const { return *typed.file; }
  [[nodiscard]] std::uint32_t size() const { return typed.batch.owned; }

  [[nodiscard]] const TypedBatch& batch_of(TableId table) const {
    return embedded[table] ? embedded[table]->typed : typed;
  }
  [[nodiscard]] RowView view(const Fault& fault) const {
    if (fault.inner_table == kNone) return {typed, fault.row};
    return {embedded[fault.inner_table]->typed, fault.inner_row};
  }

  /// Calls `visit` on a row, and then on each row inside it.
  template <typename Visit>
  void for_row_and_inner(std::uint32_t row, Visit visit) const {
    visit(RowView(typed, row));
    for (const auto& inner : embedded) {
      if (!inner) continue;
      const auto& hosts = inner->typed.host_rows;
      for (auto at = std::ranges::lower_bound(hosts, row); at != hosts.end() && *at == row; ++at)
        visit(RowView(inner->typed, to_u32(at - hosts.begin())));
    }
  }

  /// They come in sorted runs, which merging makes use of.
  void sort_faults() {
    const auto rest = std::ranges::is_sorted_until(faults);
    if (!std::is_sorted(rest, faults.end())) std::sort(rest, faults.end());
    std::ranges::inplace_merge(faults, rest);
  }

  /// Once `faults` is sorted.
  [[nodiscard]] std::span<const Fault> faults_of(std::uint32_t row) const {
    return {std::ranges::lower_bound(faults, row, {}, &Fault::row),
            std::ranges::upper_bound(faults, row, {}, &Fault::row)};
  }

  void add_diagnosis(std::uint32_t row, Diagnosis diagnosis) {
    faults.push_back({row, Fault::Kind::diagnosed, to_u32(diagnoses.size())});
    diagnoses.push_back(std::move(diagnosis));
  }

  void add_misfit(const RowView& row, ColumnId column, Formatted::Misfit misfit) {
    faults.emplace_back(fault_at(row.table_id(), row.index(), Fault::Kind::misfit, column)).detail =
        output.misfits.size();
    output.misfits.push_back(std::move(misfit));
  }

  /// A fault of a row of `table`, which may be inside another.
  [[nodiscard]] Fault fault_at(TableId table, std::uint32_t row, Fault::Kind kind,
                               std::uint32_t subject) const {
    if (!embedded[table]) return {row, kind, subject};
    return {embedded[table]->typed.host_rows[row], kind, subject, 0, table, row};
  }
};

}  // namespace flatproof::engine

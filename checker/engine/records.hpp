#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/line_list.hpp"
#include "engine/recorder.hpp"
#include "engine/total_column.hpp"
#include "engine/work.hpp"
#include "value/key_table.hpp"

namespace flatproof::engine {

/// The records of one load by their keys: finds those that repeat, gives child rows their record,
/// and keeps what the rules on whole records will need at the end.
class Records {
 public:
  Records(const plan::Plan& plan, Recorder& recorder);

  /// Takes the batches of the main file in order, then those of each file of child rows.
  /// Adds faults to the batch, after those that it has.
  void merge(Work& work);

  /// The record of a row of the batch that was merged last; none for a row that is in no record.
  [[nodiscard]] Recorder::RecordId record_of(const Work& work, std::uint32_t row) const;

  /// Whether a row is the first of a grouped record, and so stands for the record itself.
  [[nodiscard]] bool starts_record(const Work& work, std::uint32_t row) const;

  /// The value that a record's rows must share in a column, and the line of its first row.
  [[nodiscard]] spec::Field shared_value(std::uint32_t id, ColumnId column) const;
  [[nodiscard]] std::uint64_t line_of(std::uint32_t id) const { return lines_[id]; }

  [[nodiscard]] std::uint64_t size() const { return keys_.size(); }

  /// Judges the rules that total a record's rows. `file` is the main file's name.
  void finish(const std::string& file, bool complete);

 private:
  class Block;
  class One;

  static constexpr std::uint32_t kUnset = 0;

  void merge_roots(Work& work);
  void merge_children(Work& work);
  std::uint32_t find_or_start(Work& work, std::size_t run);
  void start_record(const Work& work, std::uint32_t row);
  void add_totals(const Work& work, std::size_t stretch, std::uint32_t id);
  void note_values(Work& work, std::size_t run, std::uint32_t id);
  void doubt(std::uint32_t id);
  [[nodiscard]] std::uint64_t number_of(std::uint32_t id) const {
    return grouped_ ? id : numbers_[id];
  }
  [[nodiscard]] Datum name_of(std::uint32_t id) const;

  const plan::Plan& plan_;
  Recorder& recorder_;
  bool grouped_;

  // By the id of the record's key.
  KeyTable keys_;
  LineList lines_;
  BlockArray<std::uint64_t> numbers_;  // among all records, where some have no key of their own
  std::vector<TotalColumn> totals_;
  std::vector<BlockArray<std::uint32_t>> values_;  // 1 + an id in `texts_`
  KeyTable texts_;

  absl::flat_hash_set<std::uint32_t> unconfirmed_;  // known only from malformed rows
  std::uint32_t last_id_ = kNone;
  bool after_orphan_ = false;
};

}  // namespace flatproof::engine

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/columns.hpp"

namespace flatproof::engine {

/// Tries other readings of a row against the rules that need nothing but the row itself.
/// A cause is named only when such a repair works.
class Trials {
 public:
  /// Of one reading: the columns that fail. One that has the wrong shape fails in `kNone`.
  using Failing = std::vector<ColumnId>;

  explicit Trials(const File& file);

  /// Queues a reading: by column for a fixed-width table, by field for a delimited one.
  void add(std::span<const std::string_view> fields);

  void forget() { typed_.batch.clear(); }

  /// Judges the readings that were added since the last call, in order.
  [[nodiscard]] std::vector<Failing> run(TableId table);

  /// The same, as the rules that fail. A reading that has the wrong shape fails none.
  [[nodiscard]] std::vector<std::vector<plan::RuleId>> failed_rules(TableId table);

 private:
  File file_;  // as if it were delimited
  TypedBatch typed_;
  Columns columns_;
  spec::Scratch scratch_;
};

/// A sound row as `Trials` takes it; empty if its fields do not simply follow one another.
[[nodiscard]] std::vector<std::string_view> reading_of(const RowView& row);

/// Sets `failures` to the rows of `columns` that fail a rule whose timing is `row`.
void find_failures(const plan::Rule& rule, Columns& columns, const TypedBatch& typed,
                   spec::Scratch& scratch, checks::RowList& failures);

}  // namespace flatproof::engine

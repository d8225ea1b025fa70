#pragma once

#include "spec/spec.hpp"

namespace flatproof::reports {

/// The tables and the columns that are to be written. Where it names none, all are.
class Selection {
 public:
  /// Throws `Error` for a name that the spec lacks.
  Selection(const spec::Spec& spec, const Names& tables, Names columns);

  [[nodiscard]] const std::vector<spec::TableId>& tables() const { return tables_; }
  /// Throws `Error` for a chosen column that none of the written tables has.
  void require_columns_in(const spec::Spec& spec,
                          const std::function<bool(spec::TableId)>& is_written) const;
  /// A table brings its variants with it.
  [[nodiscard]] bool has(const spec::Spec& spec, spec::TableId table) const;
  /// In the order in which they were named.
  [[nodiscard]] std::vector<spec::ColumnId> columns_of(const spec::Table& table) const;

 private:
  std::vector<spec::TableId> tables_;
  Names columns_;
};

}  // namespace flatproof::reports

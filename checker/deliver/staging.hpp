#pragma once

#include <optional>
#include <string>
#include <vector>

#include "deliver/database.hpp"
#include "deliver/record_rows.hpp"
#include "wsdl/mapping.hpp"

namespace flatproof::deliver {

/// A row, as the texts that the mapping takes from it.
struct StagedRow {
  std::uint64_t number;  // as `RecordRows` counts
  spec::TableId table;
  std::vector<std::pair<wsdl::SourceId, std::string>> values{};  // but for the blank ones
};

struct StagedRecord {
  std::uint64_t number = 0;
  std::string key{};    // its values, in the order of their columns' names
  std::string label{};  // the key as reports show it
  std::vector<StagedRow> rows{};
  std::size_t bytes = 0;
};

/// Takes each row's values while a load is checked, and gives them back by record. A record's rows
/// may be anywhere in its files, so they wait on disk, where SQLite sorts them in flat memory.
class Staging : public RecordRows {
 public:
  /// The stretch of the staging table that a load has.
  struct Load {
    std::int64_t first_row;
    std::int64_t last_row;
    std::uint64_t records;
  };

  /// Gives records in their order.
  class Cursor {
   public:
    explicit Cursor(Database::Rows rows) : rows_(std::move(rows)), has_row_(rows_.next()) {}
    [[nodiscard]] std::optional<StagedRecord> next();

   private:
    Database::Rows rows_;
    bool has_row_;
  };

  explicit Staging(const plan::Plan& plan);

  /// Stages what `check` shows to this observer.
  Load stage(const std::function<void()>& check);

  [[nodiscard]] Cursor read(const Load& load);

  [[nodiscard]] bool has_typed_key() const;

 private:
  void visit(const engine::RowView& view, const Position& position) override;
  void add_values(const engine::RowView& view, spec::TableId table);

  const spec::Spec& spec_;
  const wsdl::Mapping& mapping_;
  std::vector<std::vector<wsdl::SourceId>> sources_;  // by table, but for constants
  // By name, so that listing them in another order changes no key.
  std::vector<spec::ColumnId> key_;
  Database rows_;
  spec::Scratch scratch_;
  std::string values_;
};

}  // namespace flatproof::deliver

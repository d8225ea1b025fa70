#pragma once

#include "generate/keys.hpp"

namespace flatproof::generate {

/// Makes the row for the assembler's place: chooses among a table's variants, gives it its keys and
/// its inner rows, and sees that the engine will take it for what it is.
class Placer {
 public:
  /// Fields that a row must have.
  using Given = std::vector<std::pair<ColumnId, std::string>>;

  /// All that `rewind` needs.
  struct Position {
    std::vector<std::uint64_t> rows_of;  // by base table
    std::size_t keys = 0;
  };

  Placer(Workshop& workshop, compose::Assembler& assembler, Keys& keys, Random& random);

  [[nodiscard]] Position position() const { return {rows_of_, keys_.remembered()}; }
  void rewind(const Position& earlier);

  /// Adds a row, which comes after one at `before`. `setbacks` is how often its group has failed.
  [[nodiscard]] std::optional<Obstacle> add(spec::Structure::StateId before, int setbacks,
                                            const Given& given = {}, bool starts_record = true);

  [[nodiscard]] PlacedRow& last() const { return *last_; }

 private:
  [[nodiscard]] std::vector<TableId> candidates(PlacedRow& placed);
  std::optional<Obstacle> add_as(TableId table, const std::shared_ptr<PlacedRow>& placed,
                                 spec::Structure::StateId before, int setbacks, const Given& given,
                                 bool starts_record);
  std::optional<Obstacle> fill(Draft& draft);
  std::optional<Obstacle> add_inner_rows(PlacedRow& placed, int setbacks);
  [[nodiscard]] bool has_marker(const PlacedRow& placed, TableId id) const;
  [[nodiscard]] bool is_recognised(const PlacedRow& placed, spec::Structure::StateId before) const;

  Workshop& workshop_;
  const spec::Spec& spec_;
  compose::Assembler& assembler_;
  Keys& keys_;
  Random& random_;
  std::vector<std::uint64_t> rows_of_;
  PlacedRow* last_ = nullptr;
};

}  // namespace flatproof::generate

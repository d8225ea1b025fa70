#pragma once

#include <map>
#include <set>

#include "generate/workshop.hpp"

namespace flatproof::generate {

/// Keeps a record's key, and the columns of each UNIQUE rule, from repeating. Where one of the
/// columns has texts enough, the row's number chooses its text, and nothing is remembered.
class Keys {
 public:
  Keys(Workshop& workshop, Random& random);

  /// Fills in the columns that go by number. `index` counts the rows, or records, of the table.
  void number(Draft& draft, std::uint64_t index);

  /// Remembers the other keys of a finished row, or returns the rule whose key repeats.
  [[nodiscard]] std::optional<Obstacle> remember(const Draft& draft);

  [[nodiscard]] std::size_t remembered() const { return log_.size(); }
  void forget_after(std::size_t count);

 private:
  struct Key {
    TableId table;
    std::vector<ColumnId> columns;
    const plan::Rule* rule;  // null for the record's
    ColumnId numbered = kNone;
    std::set<Names> seen{};
  };

  [[nodiscard]] bool applies(const Key& key, const Draft& draft) const;
  void add(TableId table, const std::vector<ColumnId>& columns, const plan::Rule* rule);

  Workshop& workshop_;
  std::uint64_t offset_;
  std::deque<Key> keys_;
  std::vector<std::pair<Key*, std::set<Names>::iterator>> log_;
};

}  // namespace flatproof::generate

#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spec/evaluate.hpp"
#include "spec/spec.hpp"

namespace flatproof::write {

/// A row that owns its text, and can be changed.
struct Row {
  spec::TableId table = 0;
  spec::Structure::StateId state = spec::Structure::kStart;
  Names fields{};            // by column; none if they cannot be told apart
  std::vector<Row> inner{};  // its segments, or the objects of its JSON cells

  /// If set, this is written in place of the fields, but for those that have `changed`.
  std::optional<std::string> written{};
  std::vector<spec::ColumnId> changed{};

  /// Columns that are not to be worked out again, though they have an `equals`.
  std::vector<spec::ColumnId> pinned{};

  mutable std::map<spec::ColumnId, std::string> derived{};  // as each was last worked out

  [[nodiscard]] bool is_pinned(spec::ColumnId column) const {
    return std::ranges::contains(pinned, column);
  }

  void set(spec::ColumnId column, std::string text) {
    fields[column] = std::move(text);
    if (written) changed.push_back(column);
  }
};

/// A row by itself, for expressions that read nothing else.
class OwnFields : public spec::Scope {
 public:
  /// A derived column that reads other rows sees them through `place`.
  OwnFields(const spec::Spec& spec, const Row& row, const spec::Scope* place = nullptr)
      : spec_(spec), row_(row), place_(place) {}

  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override;
  [[nodiscard]] std::uint64_t row_number() const override { return 1; }
  [[nodiscard]] std::uint64_t sequence() const override { return 1; }

 private:
  const spec::Spec& spec_;
  const Row& row_;
  const spec::Scope* place_;
};

/// How many fields a delimited row has for a column that may have `when` or `repeat`.
[[nodiscard]] std::uint32_t field_count(const spec::Spec& spec, const Row& row,
                                        spec::ColumnId column);

/// A known value as the column's text. Nothing if it would lose its sign or some of its digits.
[[nodiscard]] std::optional<std::string> spell(const spec::Value& value, spec::Type type,
                                               const spec::Column& column);

}  // namespace flatproof::write

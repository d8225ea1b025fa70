#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logic/meaning.hpp"
#include "spec/evaluate.hpp"
#include "spec/spec.hpp"
#include "value/finding.hpp"
#include "value/text_set.hpp"

namespace flatproof::checks {

using spec::ColumnId;
using spec::Scope;
using RowList = std::vector<std::uint32_t>;

/// The well-formed rows of one table in one batch, a column at a time. Columns are cut and numbers
/// parsed on demand, and stay valid until another column is asked for.
class Rows {
 public:
  virtual ~Rows() = default;

  [[nodiscard]] virtual std::span<const std::uint32_t> all() const = 0;

  /// In row order, without the blank ones.
  virtual std::span<const Cell> filled(ColumnId column) = 0;

  /// One for each of `filled(column)`.
  virtual std::span<const Decimal> numbers(ColumnId column, const NumberFormat& format) = 0;

  /// Valid until the next call.
  virtual const Scope& scope(std::uint32_t row) = 0;

  /// A value for each of `all()`.
  virtual spec::Values evaluate(const spec::Expression& expression) = 0;

  /// Appends the rows in which a derived column `is_miss`.
  virtual void find_misses(ColumnId column, RowList& misses) = 0;

  /// Those of the ordered `rows` in which `column` is blank.
  RowList blank_among(std::span<const std::uint32_t> rows, ColumnId column);
};

/// The filled values of a column in a file's first rows.
struct Sample {
  std::vector<std::string_view> failing;
  std::vector<std::string_view> passing;

  /// Whether at least two of the failing values, and most of them, are of a kind.
  [[nodiscard]] bool is_explained_by(const std::function<bool(std::string_view)>& kind) const;
};

/// A way in which a whole column is written, that makes many of its values fail.
struct Habit {
  Wording wording;
  std::function<bool(std::string_view)> explains;
  bool is_of_file = false;  // other columns share it
};

/// A check bound to its columns and its parameter. Any thread may run it.
class Test {
 public:
  virtual ~Test() = default;

  /// Appends the rows that fail, in any order.
  virtual void find_failures(Rows& rows, RowList& failures) const = 0;

  /// What a row that passes is like: all that `lint`, `diff` and `generate` know of the test.
  [[nodiscard]] virtual logic::Claim claim(logic::Meaning& row) const = 0;

  /// The columns that it reads beside the rule's own, unless a condition names them.
  [[nodiscard]] virtual std::vector<ColumnId> other_columns() const { return {}; }

  /// The entries of its list, if the spec itself gives one.
  [[nodiscard]] virtual Names entries() const { return {}; }

  /// Called only for a failure that a report will show.
  [[nodiscard]] virtual Wording describe(const Scope& row) const = 0;

  /// Of a control total, right or wrong: what the row states and what the file gives.
  [[nodiscard]] virtual std::optional<std::pair<Message, Message>> figures(
      const Scope& /*row*/) const {
    return std::nullopt;
  }

  /// Lets the engine say once what it would otherwise say of every row.
  [[nodiscard]] virtual std::optional<Habit> find_habit(const Sample& /*sample*/) const {
    return std::nullopt;
  }

  /// Two tests of one column with the same identity, if it is not empty, demand the same.
  [[nodiscard]] virtual std::string identity() const { return {}; }
};

/// A test that fails where a condition is false or cannot be worked out. If the condition holds a
/// count or a sum, the engine evaluates it when the group or the record closes.
class ConditionTest : public Test {
 public:
  [[nodiscard]] const spec::Expression& condition() const { return condition_; }

  void find_failures(Rows& rows, RowList& failures) const final;
  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const final;

 protected:
  void require(spec::Expression condition) { condition_ = std::move(condition); }

 private:
  spec::Expression condition_;
};

class Extracts {
 public:
  virtual ~Extracts() = default;

  /// The values in one column of an extract. Throws `Error` if there are none to be had.
  virtual std::shared_ptr<const TextSet> values(const spec::Extract& extract,
                                                const spec::Node& column) = 0;
};

/// All that a check needs to build its test for one table.
struct Binding {
  const spec::Spec& spec;
  const spec::Rule& rule;
  spec::TableId table;
  std::vector<ColumnId> columns;
  Extracts& extracts;

  /// Throws `Error` if the rule has none.
  [[nodiscard]] const spec::Node& parameter() const;

  [[nodiscard]] const spec::Column& column() const { return spec.table(table).column(columns[0]); }
  [[nodiscard]] spec::ColumnRef ref() const { return {table, columns[0]}; }
};

/// What a rule's `column` is to its check.
enum class Subject : std::uint8_t {
  each_column,  // a list is one test for each
  columns,      // a list is taken together
  label,        // optional, and need not be a column
};

/// The one definition of a check.
struct Check {
  Code code;
  Subject subject;
  std::string_view parameter;  // an example, in TOML; empty if it takes none
  std::unique_ptr<Test> (*bind)(const Binding& binding);
  bool is_implied = false;  // by a layout's keys or a mapping, and no rule can name it
};

template <typename T>
std::unique_ptr<Test> bind(const Binding& binding) {
  return std::make_unique<T>(binding);
}

/// A computed number, for a message. A secret one is left out: its shape would pass for a number.
[[nodiscard]] Message figure(const Decimal& number, bool sensitive);

/// A test of one column.
class ColumnTest : public Test {
 public:
  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    return row.unless_blank(column(), claim_of_filled(row.claims(), row.variable(column())));
  }

 protected:
  /// What a filled field that passes is like. A test about presence overrides `claim` instead.
  [[nodiscard]] virtual logic::Claim claim_of_filled(logic::Claims& claims,
                                                     logic::Variable /*text*/) const {
    return claims.yes();
  }

  explicit ColumnTest(const Binding& binding) : ref_(binding.ref()), name_(binding.column().name) {}

  [[nodiscard]] ColumnId column() const { return ref_.column; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] spec::Field field(const Scope& row) const { return row.field(ref_); }

  /// Fails each filled cell that `accepts` does not.
  template <typename Accepts>
  void reject_cells(Rows& rows, RowList& failures, Accepts accepts) const {
    for (const Cell& cell : rows.filled(column())) {
      if (!accepts(cell)) [[unlikely]] {
        failures.push_back(cell.row);
      }
    }
  }

 private:
  spec::ColumnRef ref_;
  std::string name_;
};

}  // namespace flatproof::checks

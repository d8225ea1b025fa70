#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spec/column.hpp"

namespace flatproof::pattern {
class Pattern;
}

namespace flatproof::spec {

struct Aggregate;
struct Function;

enum class Type : std::uint8_t { number, text, boolean, date };

/// Which row a column is read from.
enum class Reach : std::uint8_t {
  own,
  enclosing,  // the latest row of another table, while its group is open
  previous,   // the row before, of the same table, in the group where that table repeats
};

struct ColumnRef {
  TableId table = 0;
  ColumnId column = 0;
  Reach reach = Reach::own;
};

/// A type-checked tree. Whatever needs no special evaluation, operators too, is a `call`.
struct Expression {
  enum class Op : std::uint8_t {
    literal,
    column,
    aggregate,
    row_number,
    sequence,
    call,
    compare,
    is_in,
    is_blank,
    matches,
    all,
    any,
    choose,
    coalesce,
  };

  /// The outcomes that make a comparison true.
  static constexpr std::uint8_t kLess = 1, kEqual = 2, kGreater = 4;

  Op op = Op::literal;
  Type type = Type::number;
  std::vector<Expression> operands{};
  Decimal number{};    // a literal; a date is its `Moment`, and true is 1
  std::string text{};  // a literal
  ColumnRef column{};
  Type checked_as =
      Type::text;  // of a column read as text: it is unknown if it is not of this type
  std::uint8_t outcomes = 0;
  bool sensitive = false;  // its value would tell of a sensitive column's
  const Function* function = nullptr;
  std::shared_ptr<const Aggregate> aggregate{};
  std::shared_ptr<const pattern::Pattern> pattern{};
};

/// A count or a sum over the rows of a group or of a record.
struct Aggregate {
  enum class Over : std::uint8_t { table, group, lines };

  Over over = Over::table;
  TableId table = 0;
  GroupId group = 0;
  std::optional<Expression> value{};  // nothing for a count
  std::optional<Expression> where{};

  /// Only the rows whose text in `own_key` is that of `outer_key` in the row that asks.
  struct By {
    ColumnId own_key;
    ColumnRef outer_key;
  };
  std::optional<By> by{};

  std::string spelling{};  // two that are spelled alike are the same, unless it is empty
  Expression term{};       // what one row adds: `value` or 1, but 0 unless `where` holds
};

/// Calls `visit` on every node, leaving out the expressions inside aggregates.
void for_each_node(const Expression& expression,
                   const std::function<void(const Expression&)>& visit);

[[nodiscard]] bool has_aggregate(const Expression& expression);

/// The one leaf that is not a literal; null if there are none, or several.
[[nodiscard]] const Expression* sole_input(const Expression& expression);

[[nodiscard]] Type type_of(const Column& column);

/// A column of the row at hand, read as `type`.
[[nodiscard]] Expression column_as(Type type, ColumnRef ref, const Column& column);

[[nodiscard]] Expression total_of(Aggregate aggregate);

}  // namespace flatproof::spec

#pragma once

#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"
#include "spec/value.hpp"

// Expressions are evaluated a node at a time over many rows, which leaves nothing to interpret in
// the inner loops. Nothing has side effects and a failure is a value, so `and`, `or` and `if` may
// work out both sides and then choose. One row is the same code, with a count of one.
namespace flatproof::spec {

/// What an expression can see from one row or record.
class Scope {
 public:
  virtual ~Scope() = default;

  [[nodiscard]] virtual Field field(const ColumnRef& ref) const = 0;
  [[nodiscard]] virtual std::uint64_t row_number() const = 0;
  [[nodiscard]] virtual std::uint64_t sequence() const = 0;

  /// Totals exist only once their group or record has closed.
  [[nodiscard]] virtual Decimal total(const Aggregate& /*aggregate*/) const {
    return Decimal::unknown();
  }

  /// The lines of the rows that add exactly `amount` to a sum, among those that are remembered.
  [[nodiscard]] virtual std::vector<std::uint64_t> lines_adding(const Aggregate& /*sum*/,
                                                                const Decimal& /*amount*/) const {
    return {};
  }

  /// What the totals range over, for messages: "file", "record", or a group's name.
  [[nodiscard]] virtual std::string_view extent() const { return "file"; }

  /// A column, a total or a row's number.
  [[nodiscard]] Value read(const Expression& leaf) const;
};

/// Whether, in this row, a time comes from one that has a zone.
[[nodiscard]] bool is_in_utc(const Expression& time, const Scope& row);

/// What an expression can see from many.
class Inputs {
 public:
  virtual ~Inputs() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;

  /// `Scope::read` for each row.
  virtual void read(const Expression& leaf, std::span<Value> values) = 0;

  /// The values of a whole subtree, where there is a quicker way to them than node by node.
  virtual bool shortcut(const Expression& /*node*/, std::span<Value> /*values*/) { return false; }
};

/// Working memory, worth keeping between evaluations.
class Scratch {
 public:
  /// The text lasts until the next evaluation of `Inputs`, or until `forget_text`.
  Value keep(std::string text) { return Value::of_text(texts_.emplace_front(std::move(text))); }
  void forget_text() { texts_.clear(); }

  /// Room for the node at this height of the evaluation's stack.
  std::span<Value> slot(std::size_t height, std::size_t size);

 private:
  std::forward_list<std::string> texts_;
  std::vector<RawVector<Value>> slots_;
};

/// Valid until `scratch` is used again.
[[nodiscard]] Values evaluate(const Expression& expression, Inputs& inputs, Scratch& scratch);

[[nodiscard]] Value evaluate(const Expression& expression, const Scope& scope, Scratch& scratch);

/// How many fields a delimited column takes by its `when` and `repeat`, up to `most`.
[[nodiscard]] std::uint32_t field_count(const Table& table, ColumnId column, const Scope& row,
                                        std::uint32_t most);

/// Nothing if the expression reads anything.
[[nodiscard]] std::optional<Value> constant_value(const Expression& expression, Scratch& scratch);

}  // namespace flatproof::spec

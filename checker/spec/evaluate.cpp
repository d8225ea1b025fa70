#include "spec/evaluate.hpp"

#include <algorithm>
#include <array>

#include "pattern/pattern.hpp"
#include "spec/functions.hpp"

namespace flatproof::spec {
namespace {

using Op = Expression::Op;
using State = Value::State;

const Value& worse(const Value& left, const Value& right) {
  return right.state() > left.state() ? right : left;
}

bool is_blank_value(const Value& value, Type type) {
  if (type != Type::text || !value.known()) return value.state() == State::blank;
  return is_blank(value.text());
}

/// Codes are a byte or two long, and calling memcmp for those costs more than the work.
int compare_text(std::string_view left, std::string_view right) {
  if (left.size() != right.size() || left.size() > 3) return left.compare(right);
  int order = 0;
  for (std::size_t i = 0; i < left.size(); ++i)
    order = order * 512 + to_byte(left[i]) - to_byte(right[i]);
  return order;
}

/// Which way a comparison goes cannot be predicted, so this is no branch.
template <typename T>
bool is_wanted(T left, T right, unsigned wanted) {
  return ((wanted >> (static_cast<unsigned>(left >= right) + static_cast<unsigned>(left > right))) &
          1U) != 0;
}

template <bool IsText>
void compare(Values left, Values right, unsigned wanted, std::span<Value> out) {
  // At the column's scale, a constant such as 10 takes the quick way.
  Value rescaled;
  if (!IsText && right.step == 0 && out.size() > 1 && left[0].known() && right[0].known()) {
    rescaled = Value::of(right[0].number() + Decimal::of(0, left[0].number().scale));
    if (rescaled.known()) right.data = &rescaled;
  }
  const Value* first = left.data;
  const Value* second = right.data;
  for (Value& result : out) {
    if (first->is_like(*second)) [[likely]] {
      result = Value::of_truth(
          IsText ? is_wanted(compare_text(first->text(), second->text()), 0, wanted)
                 : is_wanted(first->number().units, second->number().units, wanted));
    } else if (first->known() && second->known()) {
      result = Value::of_truth(is_wanted(first->number(), second->number(), wanted));
    } else {
      result = worse(*first, *second);
    }
    first += left.step;
    second += right.step;
  }
}

/// `or` if `decisive` is true, else `and`: one decisive side settles it, whatever the other is.
void join(Values next, bool decisive, std::span<Value> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (out[i].known() && next[i].known()) [[likely]] {
      const int trues = static_cast<int>(out[i].is_true()) + static_cast<int>(next[i].is_true());
      out[i] = Value::of_truth(trues > (decisive ? 0 : 1));
    } else if (!out[i].known() || out[i].is_true() != decisive) {
      out[i] = next[i].known() && next[i].is_true() == decisive ? next[i] : worse(out[i], next[i]);
    }
  }
}

class Evaluator {
 public:
  Evaluator(Inputs& inputs, Scratch& scratch)
      : inputs_(inputs), scratch_(scratch), size_(inputs.size()) {}

  /// The result goes in the slot at `height`; those above it are free to use.
  Values at(std::size_t height, const Expression& node) {
    if (node.op == Op::literal) {
      Value& literal = scratch_.slot(height, 1)[0];
      literal = node.type == Type::text ? Value::of_text(node.text) : Value::of(node.number);
      return {&literal, 0};
    }
    const std::span<Value> out = scratch_.slot(height, size_);
    if (node.operands.empty()) {
      inputs_.read(node, out);
    } else if (inputs_.shortcut(node, out)) {
      return {out.data(), 1};
    } else if (node.op == Op::all || node.op == Op::any) {
      const Values first = at(height, node.operands[0]);
      if (first.step == 0) std::ranges::fill(out, Value(first[0]));
      for (const Expression& operand : std::span(node.operands).subspan(1)) {
        const bool decisive = node.op == Op::any;
        if (std::ranges::all_of(out, [=](const Value& value) {
              return value.known() && value.is_true() == decisive;
            }))
          break;
        join(at(height + 1, operand), decisive, out);
      }
    } else if (node.op == Op::is_in) {
      membership(height, node, out);
    } else if (node.op == Op::coalesce) {
      return coalesce(height, node, out);
    } else {
      std::array<Values, Function::kMostArguments> in;
      for (std::size_t i = 0; i < node.operands.size(); ++i)
        in[i] = at(height + 1 + i, node.operands[i]);
      combine(node, in.data(), out);
    }
    return {out.data(), 1};
  }

 private:
  void membership(std::size_t height, const Expression& node, std::span<Value> out) {
    const Type type = node.operands[0].type;
    const Values subject = at(height + 1, node.operands[0]);
    std::ranges::fill(out, Value::of_truth(false));
    const std::span<Value> equal = scratch_.slot(height + 2, size_);
    for (const Expression& option : std::span(node.operands).subspan(1)) {
      (type == Type::text ? compare<true> : compare<false>)(subject, at(height + 3, option),
                                                            Expression::kEqual, equal);
      join({equal.data(), 1}, true, out);
    }
  }

  /// Every `equals` has one, whose second part is seldom needed.
  Values coalesce(std::size_t height, const Expression& node, std::span<Value> out) {
    const Values first = at(height, node.operands[0]);
    if (first.step == 0) std::ranges::fill(out, Value(first[0]));
    std::optional<Values> second;
    for (std::size_t i = 0; i < out.size(); ++i) {
      if (!is_blank_value(out[i], node.type)) continue;
      if (!second) second = at(height + 1, node.operands[1]);
      out[i] = (*second)[i];
    }
    return {out.data(), 1};
  }

  void combine(const Expression& node, const Values* in, std::span<Value> out) {
    const Type type = node.operands[0].type;
    const auto each = [&](auto result_of) {
      for (std::size_t i = 0; i < out.size(); ++i) out[i] = result_of(in[0][i], i);
    };
    switch (node.op) {
      case Op::compare:
        return (type == Type::text ? compare<true> : compare<false>)(in[0], in[1], node.outcomes,
                                                                     out);
      case Op::is_blank:
        return each([&](const Value& value, std::size_t) {
          const bool blank = is_blank_value(value, type);
          return blank || value.known() ? Value::of_truth(blank) : value;
        });
      case Op::matches:
        return each([&](const Value& value, std::size_t) {
          return value.known() ? Value::of_truth(node.pattern->matches(value.text())) : value;
        });
      case Op::choose:
        return each([&](const Value& condition, std::size_t i) {
          const bool decided = condition.known() || condition.state() == State::blank;
          return decided ? in[2 - static_cast<int>(condition.is_true())][i] : condition;
        });
      default:
        return node.function->apply(in, out, scratch_);
    }
  }

  Inputs& inputs_;
  Scratch& scratch_;
  std::size_t size_;
};

class OneScope : public Inputs {
 public:
  explicit OneScope(const Scope& scope) : scope_(scope) {}

  [[nodiscard]] std::size_t size() const override { return 1; }
  void read(const Expression& leaf, std::span<Value> values) override {
    values[0] = scope_.read(leaf);
  }

 private:
  const Scope& scope_;
};

class NoInputs : public Inputs {
 public:
  [[nodiscard]] std::size_t size() const override { return 1; }
  void read(const Expression& /*leaf*/, std::span<Value> /*values*/) override {}
};

bool is_constant(const Expression& node) {
  return node.operands.empty() ? node.op == Op::literal
                               : std::ranges::all_of(node.operands, is_constant);
}

}  // namespace

std::uint32_t field_count(const Table& table, ColumnId column, const Scope& row,
                          std::uint32_t most) {
  if (column >= table.field_counts.size() || !table.field_counts[column]) return 1;
  thread_local Scratch scratch;
  scratch.forget_text();
  const Value value = evaluate(*table.field_counts[column], row, scratch);
  const Int128 stated = value.known() ? round(value.number(), 0, Rounding::down).units : 0;
  return stated < 0 ? 0 : static_cast<std::uint32_t>(stated > most ? most : stated);
}

std::optional<Value> constant_value(const Expression& expression, Scratch& scratch) {
  NoInputs inputs;
  return is_constant(expression) ? std::optional(Evaluator(inputs, scratch).at(0, expression)[0])
                                 : std::nullopt;
}

Value Scope::read(const Expression& leaf) const {
  if (leaf.op == Op::column) {
    const Field found = field(leaf.column);
    const bool unreadable =
        leaf.checked_as != Type::text && value_of(found, leaf.checked_as).state() == State::unknown;
    return unreadable ? Value::none(State::unknown) : value_of(found, leaf.type);
  }
  if (leaf.op == Op::aggregate) return Value::of(total(*leaf.aggregate));
  return Value::of_integer(leaf.op == Op::sequence ? sequence() : row_number());
}

std::span<Value> Scratch::slot(std::size_t height, std::size_t size) {
  if (slots_.size() <= height) slots_.resize(height + 1);
  if (slots_[height].size() < size) slots_[height].resize(size);
  return {slots_[height].data(), size};
}

Values evaluate(const Expression& expression, Inputs& inputs, Scratch& scratch) {
  scratch.forget_text();
  return inputs.size() == 0 ? Values{} : Evaluator(inputs, scratch).at(0, expression);
}

Value evaluate(const Expression& expression, const Scope& scope, Scratch& scratch) {
  OneScope inputs(scope);
  return Evaluator(inputs, scratch).at(0, expression)[0];
}

bool is_in_utc(const Expression& time, const Scope& row) {
  if (time.type != Type::date || time.op == Op::literal) return false;
  if (time.op == Op::column) {
    const Field field = row.field(time.column);
    return field.column->date ? field.column->date->is_in_utc()
                              : zone_start(field.text) != std::string_view::npos;
  }
  // It is that of the operand from which the value comes.
  Scratch scratch;
  const auto value_of_operand = [&](std::size_t index) {
    return evaluate(time.operands[index], row, scratch);
  };
  if (time.op == Op::choose)
    return is_in_utc(time.operands[value_of_operand(0).is_true() ? 1 : 2], row);
  if (time.op == Op::coalesce)
    return is_in_utc(time.operands[value_of_operand(0).known() ? 0 : 1], row);
  return std::ranges::any_of(time.operands,
                             [&](const Expression& operand) { return is_in_utc(operand, row); });
}

}  // namespace flatproof::spec

#include "spec/typing.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "spec/functions.hpp"
#include "spec/read_value.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

using Op = Expression::Op;

bool is_text_literal(const Expression& node) {
  return node.op == Op::literal && node.type == Type::text;
}

/// Gives the operands one type, and returns it.
Type unify(std::span<Expression> operands, const Node& where) {
  const auto typed = std::ranges::find_if_not(operands, is_text_literal);
  const Type type = typed == operands.end() ? Type::text : typed->type;
  for (Expression& operand : operands) require_type(operand, type, where);
  return type;
}

std::string type_list(const std::vector<Type>& types) {
  Names names;
  for (const Type type : types) names.emplace_back(name_of(type));
  return names.empty() ? "nothing" : listed(names, "and");
}

void require_count(const Expression& node, std::size_t count, const Node& where) {
  if (node.operands.size() != count) {
    where.fail(fmt::format("`{}` takes {}", where.scalar, counted(count, "argument")));
  }
}

void require_day_format(const Expression& format, const Node& where) {
  if (!is_text_literal(format) ||
      read_date_format(Node::of_text(format.text, where.place)).has_time())
    where.fail("`date` takes the format of a day, in quotes, such as 'MMDDYYYY'");
}

void bind_function(Expression& node, std::string_view name, const Node& where) {
  std::vector<Type> given;
  given.reserve(node.operands.size());
  for (const Expression& operand : node.operands) given.push_back(operand.type);
  Names overloads;
  Names names{"blank", "filled", "coalesce", "if",         "matches", "count",
              "sum",   "lines",  "previous", "row_number", "sequence"};
  for (const Function& function : functions()) {
    if (function.name == name && function.parameters == given) {
      node.function = &function;
      node.type = function.result;
      return;
    }
    if (function.name == name) overloads.push_back(type_list(function.parameters));
    if (function.name.size() > 1) names.emplace_back(function.name);
  }
  if (overloads.empty()) {
    names.erase(std::ranges::unique(names).begin(), names.end());
    where.fail(fmt::format("unknown function `{}`", name), suggestion(name, names));
  }
  where.fail(fmt::format("`{}` cannot take {}", name, type_list(given)),
             fmt::format("it takes {}; a column is text unless the layout gives it a `type`",
                         listed(overloads, "or")));
}

void bind_pattern(Expression& node, const Node& where) {
  require_count(node, 2, where);
  require_type(node.operands[0], Type::text, where);
  if (!is_text_literal(node.operands[1])) where.fail("`matches` needs its pattern in quotes");
  node.pattern = read_pattern(Node::of_text(node.operands[1].text, where.place));
  node.operands.pop_back();
}

}  // namespace

std::string_view name_of(Type type) {
  constexpr std::array kNames{"a number", "text", "a condition", "a date"};
  return kNames[static_cast<std::size_t>(type)];
}

void require_type(Expression& expression, Type wanted, const Node& where) {
  if (expression.type == wanted) return;
  if (wanted == Type::date && is_text_literal(expression)) {
    auto moment = DateFormat().parse(expression.text);
    if (!moment) moment = parse_iso_datetime(expression.text);
    if (!moment) {
      where.fail(fmt::format("'{}' is not a date", expression.text), "write one as '2025-01-31'");
    }
    expression = {.type = Type::date, .number = Decimal::of(*moment)};
    return;
  }
  const bool text_involved = wanted == Type::text || expression.type == Type::text;
  where.fail(fmt::format("expected {}, but found {}", name_of(wanted), name_of(expression.type)),
             text_involved && wanted != Type::boolean
                 ? "a column is text unless the layout gives it a `type`; "
                   "number(x) and text(x) convert, and blank(x) tests for a blank"
                 : "");
}

Expression operation(const Node& where, std::vector<Expression> operands) {
  constexpr auto kLess = Expression::kLess;
  constexpr auto kEqual = Expression::kEqual;
  constexpr auto kGreater = Expression::kGreater;
  static const std::map<std::string_view, std::uint8_t> comparisons{
      {"=", kEqual}, {"==", kEqual},         {"!=", kLess | kGreater}, {"<>", kLess | kGreater},
      {"<", kLess},  {"<=", kLess | kEqual}, {">", kGreater},          {">=", kGreater | kEqual}};

  const std::string name = to_lower(where.scalar);
  const bool sensitive = std::ranges::any_of(operands, &Expression::sensitive);
  Expression node{.type = Type::boolean, .operands = std::move(operands), .sensitive = sensitive};
  if (const auto comparison = comparisons.find(name); comparison != comparisons.end()) {
    node.op = Op::compare;
    node.outcomes = comparison->second;
    unify(node.operands, where);
  } else if (name == "in") {
    node.op = Op::is_in;
    unify(node.operands, where);
  } else if (name == "and" || name == "or") {
    node.op = name == "and" ? Op::all : Op::any;
    for (Expression& operand : node.operands) require_type(operand, Type::boolean, where);
  } else if (name == "blank" || name == "filled") {
    node.op = Op::is_blank;
    require_count(node, 1, where);
    if (name == "filled") return operation("not", {std::move(node)});
  } else if (name == "matches") {
    node.op = Op::matches;
    bind_pattern(node, where);
  } else if (name == "if") {
    node.op = Op::choose;
    require_count(node, 3, where);
    require_type(node.operands[0], Type::boolean, where);
    node.type = unify(std::span(node.operands).subspan(1), where);
  } else if (name == "coalesce") {
    node.op = Op::coalesce;
    require_count(node, 2, where);
    node.type = unify(node.operands, where);
  } else if (name == "text" && node.operands.size() == 1 && node.operands[0].op == Op::column) {
    // The field as it is written, zeros and all.
    node.operands[0].checked_as = std::exchange(node.operands[0].type, Type::text);
    return std::move(node.operands[0]);
  } else {
    node.op = Op::call;
    if (name == "-" && std::ranges::any_of(node.operands, is_text_literal))
      unify(node.operands, where);
    bind_function(node, name, where);
    if (name == "date") require_day_format(node.operands[1], where);
  }
  return node;
}

}  // namespace flatproof::spec

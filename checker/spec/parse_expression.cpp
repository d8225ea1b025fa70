#include "spec/parse_expression.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spec/tokens.hpp"
#include "spec/typing.hpp"

namespace flatproof::spec {
namespace {

using Op = Expression::Op;

// Bounds the height of the tree, and with it the recursion of all that walks one.
constexpr int kDeepestExpression = 200;

std::vector<Expression> pair_of(Expression left, Expression right) {
  std::vector<Expression> both;
  both.push_back(std::move(left));
  both.push_back(std::move(right));
  return both;
}

class ExpressionParser {
 public:
  ExpressionParser(const Node& source, const Spec& spec, TableId table)
      : tokens_(source), spec_(spec), table_(table) {}

  Expression whole() {
    Expression expression = either();
    tokens_.expect_end();
    return expression;
  }

 private:
  using Level = Expression (ExpressionParser::*)();

  Node next_node() { return tokens_.node_of(tokens_.next()); }

  [[nodiscard]] bool at_any(std::initializer_list<std::string_view> spellings) const {
    return std::ranges::any_of(spellings, [&](auto spelling) { return tokens_.at(spelling); });
  }

  void go_deeper() {
    if (++depth_ > kDeepestExpression) {
      next_node().fail(
          fmt::format("the expression is more than {} levels deep", kDeepestExpression));
    }
  }

  Expression nested(Level level) {
    go_deeper();
    Expression expression = (this->*level)();
    --depth_;
    return expression;
  }

  /// `a or b or c` is one node, so that a long chain adds no depth.
  Expression joined(std::string_view word, Level level) {
    std::vector<Expression> operands;
    operands.push_back((this->*level)());
    if (!tokens_.at(word)) return std::move(operands[0]);
    const Node where = tokens_.node_of(tokens_.peek());
    while (tokens_.take(word)) operands.push_back((this->*level)());
    return operation(where, std::move(operands));
  }

  Expression chained(std::initializer_list<std::string_view> symbols, Level level) {
    const int depth = depth_;
    Expression left = (this->*level)();
    while (at_any(symbols)) {
      go_deeper();
      const Node where = next_node();
      left = operation(where, pair_of(std::move(left), (this->*level)()));
    }
    depth_ = depth;
    return left;
  }

  Expression either() { return joined("or", &ExpressionParser::both); }
  Expression both() { return joined("and", &ExpressionParser::negation); }
  Expression terms() { return chained({"+", "-"}, &ExpressionParser::factors); }
  Expression factors() { return chained({"*", "/", "%"}, &ExpressionParser::operand); }

  Expression negation() {
    if (!tokens_.at("not")) return comparison();
    const Node where = next_node();
    return operation(where, {nested(&ExpressionParser::negation)});
  }

  Expression comparison() {
    Expression left = terms();
    if (at_any({"=", "==", "!=", "<>", "<", "<=", ">", ">="})) {
      const Node where = next_node();
      return operation(where, pair_of(std::move(left), terms()));
    }
    if (tokens_.at("not") && tokens_.at("in", 1)) {
      const Node where = next_node();
      return operation(where, {membership(std::move(left))});
    }
    return tokens_.at("in") ? membership(std::move(left)) : left;
  }

  Expression membership(Expression subject) {
    const Node where = next_node();
    std::vector<Expression> operands = tokens_.at("[") ? list("[", "]") : list("(", ")");
    operands.insert(operands.begin(), std::move(subject));
    return operation(where, std::move(operands));
  }

  std::vector<Expression> list(std::string_view open, std::string_view close) {
    std::vector<Expression> items;
    tokens_.expect(open);
    while (!tokens_.at(close)) {
      items.push_back(nested(&ExpressionParser::either));
      if (!tokens_.take(",")) break;
    }
    tokens_.expect(close);
    return items;
  }

  Expression operand() {
    const Token& token = tokens_.peek();
    if (token.kind == Token::Kind::number) return {.number = next_node().decimal()};
    if (token.kind == Token::Kind::text) return {.type = Type::text, .text = tokens_.next().text};
    if (at_any({"true", "false"})) {
      const bool truth = tokens_.at("true");
      tokens_.next();
      return {.type = Type::boolean, .number = Decimal::of(truth ? 1 : 0)};
    }
    if (tokens_.at("-")) {
      const Node where = next_node();
      return operation(where, {nested(&ExpressionParser::operand)});
    }
    if (tokens_.take("(")) {
      Expression inner = nested(&ExpressionParser::either);
      tokens_.expect(")");
      return inner;
    }
    if (!token.is_name() || at_any({"and", "or", "not", "in"})) tokens_.fail_expecting("a value");
    return token.kind == Token::Kind::name && tokens_.at("(", 1) ? call() : column();
  }

  Expression call() {
    if (at_any({"count", "sum", "lines"})) return aggregate();
    if (tokens_.at("previous")) return previous();
    if (at_any({"row_number", "sequence"})) {
      const Op op = tokens_.at("sequence") ? Op::sequence : Op::row_number;
      tokens_.next();
      tokens_.expect("(");
      tokens_.expect(")");
      return {.op = op};
    }
    const Node where = next_node();
    return operation(where, list("(", ")"));
  }

  Node name() {
    if (!tokens_.peek().is_name()) tokens_.fail_expecting("a name");
    return next_node();
  }

  Expression column() {
    ColumnRef ref{.table = table_};
    if (tokens_.at(".", 1)) {
      const Node table_name = name();
      tokens_.next();
      ref.table = spec_.table_named(table_name);
      if (spec_.table(ref.table).layout != spec_.table(table_).layout) {
        table_name.fail(fmt::format("`{}` is in another file", table_name.scalar),
                        "only `count` and `sum` on the record's root table reach across files");
      }
      if (!spec_.shares_rows(ref.table, table_)) ref.reach = Reach::enclosing;
      if (ref.reach == Reach::enclosing && spec_.table(ref.table).is_embedded()) {
        table_name.fail(fmt::format("a row can hold many `{}` rows", table_name.scalar),
                        "reach them through `count` or `sum`");
      }
    }
    const Table& table = spec_.table(ref.table);
    const Node column_name = name();
    ref.column = table.column_named(column_name);
    if (ref.reach != Reach::own) require_local(ref, column_name);
    const Column& found = table.column(ref.column);
    return column_as(type_of(found), ref, found);
  }

  /// A row that is kept for later rows to read has lost sight of those before it.
  void require_local(const ColumnRef& ref, const Node& where) const {
    if (is_derived(ref.column) && spec_.derivation_of(ref.table, ref.column).reads_other_rows)
      where.fail(fmt::format("`{}` is derived from other rows, so only its own row can read it",
                             spec_.table(ref.table).column(ref.column).name));
  }

  Expression previous() {
    const Node where = next_node();
    tokens_.expect("(");
    Expression node = column();
    tokens_.expect(")");
    if (node.column.reach != Reach::own) where.fail("`previous` takes a column of this table");
    require_local(node.column, where);
    node.column.reach = Reach::previous;
    return node;
  }

  /// The table of the first `table.column` ahead, which is the one that a sum ranges over.
  [[nodiscard]] TableId summed_table(const Node& where) const {
    for (std::size_t ahead = 0, open = 1; open > 0; ++ahead) {
      const Token& token = tokens_.peek(ahead);
      if (token.kind == Token::Kind::end) break;
      if (tokens_.at(".", ahead + 1)) return spec_.table_named(tokens_.node_of(token));
      if (tokens_.at("(", ahead)) ++open;
      if (tokens_.at(")", ahead)) --open;
    }
    where.fail("`sum` needs to know its table", "write sum(table.column)");
  }

  void counted_thing(Aggregate& total) {
    const Node thing = name();
    const Structure& structure = spec_.layout_of(table_).structure;
    if (const auto group = structure.group_named(thing.scalar)) {
      total.over = Aggregate::Over::group;
      total.group = *group;
    } else {
      total.table = spec_.table_named(thing);
    }
  }

  Expression aggregate() {
    const Token& first = tokens_.peek();
    const bool is_sum = tokens_.at("sum");
    const bool is_lines = tokens_.at("lines");
    const Node where = next_node();
    if (in_aggregate_) where.fail("a count or a sum cannot hold another");
    tokens_.expect("(");

    Aggregate total;
    if (is_lines) {
      total.over = Aggregate::Over::lines;
    } else if (is_sum) {
      total.table = summed_table(where);
    } else {
      counted_thing(total);
    }
    const TableId outer = std::exchange(table_, total.table);
    in_aggregate_ = true;
    if (is_sum)
      require_type(total.value.emplace(nested(&ExpressionParser::either)), Type::number, where);
    if (total.over == Aggregate::Over::table && tokens_.take("by")) {
      const Node key = name();
      total.by = {spec_.table(total.table).column_named(key),
                  {outer, spec_.table(outer).column_named(key)}};
    }
    if (total.over == Aggregate::Over::table && tokens_.take("where")) {
      require_type(total.where.emplace(nested(&ExpressionParser::either)), Type::boolean, where);
    }
    in_aggregate_ = false;
    table_ = outer;
    tokens_.expect(")");
    if (!total.by) total.spelling = tokens_.text_from(first);
    return total_of(std::move(total));
  }

  Tokens tokens_;
  const Spec& spec_;
  TableId table_;
  bool in_aggregate_ = false;
  int depth_ = 0;
};

}  // namespace

Expression parse_expression(const Node& source, const Spec& spec, TableId table) {
  return ExpressionParser(source, spec, table).whole();
}

Expression parse_expression(const Node& source, Type type, const Spec& spec, TableId table) {
  Expression expression = parse_expression(source, spec, table);
  require_type(expression, type, source);
  return expression;
}

}  // namespace flatproof::spec

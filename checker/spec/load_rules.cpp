#include <algorithm>

#include <fmt/core.h>

#include "spec/draft.hpp"
#include "spec/parse_expression.hpp"
#include "spec/typing.hpp"
#include "spec/value.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

Expression read_marker(const Node& source, const Spec& spec, TableId table) {
  Expression marker = parse_expression(source, Type::boolean, spec, table);
  for_each_node(marker, [&](const Expression& node) {
    if (node.aggregate || node.op == Expression::Op::sequence ||
        node.column.reach == Reach::previous) {
      source.fail("a table's `when` can read only its own row and the rows that enclose it");
    }
    if (is_derived(node.column.column))
      source.fail("a table's `when` cannot read a derived column");
  });
  return marker;
}

/// How many fields a delimited column takes, if that is not simply one.
std::optional<Expression> read_field_count(const Node& node, const Spec& spec, TableId table,
                                           ColumnId id) {
  const Node* when = node.find("when");
  const Node* repeat = node.find("repeat");
  if (when == nullptr && repeat == nullptr) return std::nullopt;
  Expression count = repeat != nullptr ? parse_expression(*repeat, Type::number, spec, table)
                                       : Expression{.number = Decimal::of(1)};
  if (when != nullptr) {
    count = operation(
        "if",
        {parse_expression(*when, Type::boolean, spec, table), count, {.number = Decimal::of(0)}});
  }
  for_each_node(count, [&](const Expression& part) {
    const bool earlier = part.op == Expression::Op::column && part.column.reach == Reach::own &&
                         part.column.column < id;
    if (part.operands.empty() && part.op != Expression::Op::literal && !earlier) {
      node.fail("a column's `when` and `repeat` can read only the columns before it");
    }
  });
  if (spec.layout_of(table).framing.header_row || spec.table(table).origin == Origin::json) {
    node.fail("columns that go by name cannot have `when` or `repeat`");
  }
  return count;
}

/// A constant in quotes is spelled as the field is; a bare number is its value.
Expression read_constant(const Node& node, const Column& column) {
  const std::string& spelling = node.text_or_number();
  if (column.is_number() && node.kind != Node::Kind::text) return {.number = node.decimal()};
  const Value value = value_of({&column, spelling}, type_of(column));
  if (!value.known() || type_of(column) == Type::text) {
    if (is_blank(spelling)) return {.type = Type::text};
    const std::size_t end =
        column.span.width > 0 ? spelling.find_last_not_of(' ') + 1 : spelling.size();
    const std::size_t start =
        column.padding == Padding::before ? spelling.find_first_not_of(' ') : 0;
    return {.type = Type::text, .text = spelling.substr(start, end - start)};
  }
  return {.type = type_of(column), .number = value.number()};
}

void add_column_rules(Spec& spec, TableId table, ColumnId id, const Node& node) {
  const Column& column = spec.table(table).column(id);
  const auto add = [&](const Node& key, std::string check) -> Rule& {
    Rule& rule = spec.rules.emplace_back();
    rule.id =
        fmt::format("{}.{}.{}", spec.table(spec.table(table).base).name, column.name, key.key);
    // A key of a named type stands elsewhere; the column is what the reader will want to see.
    rule.place = key.place.file == column.place.file && key.place.line < column.place.line
                     ? column.place
                     : key.place;
    rule.table = table;
    rule.columns = {node.get("name")};
    rule.check = Node::of_text(std::move(check), key.place);
    rule.from_layout = true;
    if (const auto& counts = spec.table(table).field_counts;
        id < counts.size() && counts[id] && key.key != "type") {
      rule.when = operation(">", {*counts[id], {.number = Decimal::of(0)}});
    }
    // A blank in a required column is reported as just that.
    rule.may_be_blank = node.flag("may_be_blank") || node.flag("required");
    return rule;
  };

  if (node.flag("required")) add(node.get("required"), "REQUIRED");
  if (node.find("type") != nullptr && column.type != ColumnType::text) {
    add(node.get("type"), column.type == ColumnType::date ? "DATE" : "TYPE");
  } else if (column.padding == Padding::before || column.padding == Padding::none) {
    add(node.get(column.padding == Padding::none ? "pad" : "align"), "VALUE_MISMATCH");
  }
  if (const Node* key = node.find("one_of")) add(*key, "IN_LIST").parameter = *key;
  if (const Node* key = node.find("pattern")) add(*key, "REGEX").parameter = *key;
  if (const Node* key = node.find("constant")) {
    add(*key, "VALUE_MISMATCH").expected = read_constant(*key, column);
  }
  if (const Node* key = node.find("equals")) {
    Expression expected = parse_expression(*key, type_of(column), spec, table);
    Rule& rule = add(*key, has_aggregate(expected) ? "TRAILER_MISMATCH" : "VALUE_MISMATCH");
    rule.expected = std::move(expected);
    rule.parameter = *key;
  }
}

void read_options(Rule& rule, const Node& node, const Spec& spec) {
  if (const Node* severity = node.find("severity")) {
    rule.severity = severity->choice<Severity>(
        {{"error", Severity::error}, {"warning", Severity::warning}, {"off", Severity::off}});
    rule.severity_place = severity->place;
  }
  if (const Node* message = node.find("message")) rule.message = message->text();
  if (const Node* parameter = node.find("parameter")) rule.parameter = *parameter;
  if (const Node* when = node.find("when")) {
    rule.when = parse_expression(*when, Type::boolean, spec, rule.table);
    rule.when_source = when->scalar;
  }
}

void amend_rules(Spec& spec, const Node& node) {
  node.allow_only({"id", "severity", "message", "when", "parameter"});
  Names ids;
  for (const Rule& rule : spec.rules) ids.push_back(rule.id);
  for (const Node& id : node.get("id").one_or_list()) {
    const std::string& wanted = ids[id.index_in(ids, "rule")];
    for (Rule& rule : spec.rules) {
      if (rule.id != wanted) continue;
      if (rule.expected && node.find("parameter") != nullptr) {
        node.get("parameter")
            .fail("this rule has no parameter", "change its column, through `extends`");
      }
      read_options(rule, node, spec);
      rule.amended_at = node.place;
    }
  }
}

}  // namespace

void add_table_rules(Draft& draft, TableId table) {
  Spec& spec = draft.spec;
  const Draft::TableSource& source = draft.sources[table];
  if (const Node* when = source.table.find("when")) {
    spec.tables[table].when = read_marker(*when, spec, table);
    spec.tables[table].when_source = when->scalar;
  }
  for (ColumnId id = 0; id < source.columns.size(); ++id) {
    if (auto count = read_field_count(source.columns[id], spec, table, id)) {
      spec.tables[table].field_counts.resize(source.columns.size());
      spec.tables[table].field_counts[id] = std::move(count);
    }
    if (!spec.table(table).columns[id].absent)
      draft.mistakes.attempt([&] { add_column_rules(spec, table, id, source.columns[id]); });
  }
  for (const auto& derived : source.derived)
    draft.mistakes.attempt([&] { add_column_rules(spec, table, derived.first, derived.second); });
}

void add_rule(Spec& spec, const Node& node, std::optional<TableId> sole) {
  node.allow_only({"id", "table", "column", "check", "parameter", "severity", "message", "when"});
  const Node* id = node.find("id");
  if (id != nullptr && node.find("check") == nullptr && node.find("table") == nullptr) {
    amend_rules(spec, node);
    return;
  }

  Rule rule;
  rule.place = node.place;
  rule.check = node.get("check");
  if (id != nullptr) {
    rule.id = id->name();
    const auto has_id = [&](const Rule& other) { return equal_ignoring_case(other.id, rule.id); };
    const auto same = std::ranges::find_if(spec.rules, has_id);
    if (same != spec.rules.end() && same->place.file == rule.place.file && !same->from_layout) {
      id->fail(fmt::format("the rule on line {} has this id already", same->place.line));
    }
    std::erase_if(spec.rules, has_id);
  }
  if (const Node* column = node.find("column")) {
    rule.columns.assign(column->one_or_list().begin(), column->one_or_list().end());
  }
  const Node* tables = node.find("table");
  if (tables == nullptr && !sole) node.fail("`table` is missing here");
  for (const Node& name : tables != nullptr ? tables->one_or_list() : std::span(&node, 1)) {
    rule.table = tables != nullptr ? spec.table_named(name) : *sole;
    read_options(rule, node, spec);
    spec.rules.push_back(rule);
  }
}

}  // namespace flatproof::spec

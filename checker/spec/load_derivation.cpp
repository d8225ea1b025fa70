#include <algorithm>
#include <utility>

#include "spec/draft.hpp"
#include "spec/parse_expression.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

using Missing = Derivation::Missing;

constexpr std::size_t kMostDerived = 20'000;

/// TOML would make 1.1 of 1.10.
void require_spelling(const Node& value, const Column& column) {
  if (value.kind == Node::Kind::decimal && !column.is_number())
    value.fail(fmt::format("`{}` is text, so put this in quotes", column.name),
               "or give it type = \"decimal\"");
}

class DerivationReader {
 public:
  DerivationReader(Draft& draft, const Node& node)
      : draft_(draft), spec_(draft.spec), node_(node) {}

  void run(std::optional<TableId> sole) {
    made_.place = node_.place;
    made_.keys = KeyPlaces(node_);
    read_table(sole);
    for (const Node& item : node_.get("column").one_or_list()) {
      const Node& written = written_.emplace_back(as_named_table(item));
      written.allow_only({"name", "heading", "type", "format", "scale", "sign", "decimal_mark",
                          "thousands_mark", "currency", "required", "sensitive"});
      columns_.push_back(read_column(draft_, written, {}, std::nullopt));
    }
    made_.name = columns_[0].name;

    if (const Node* expression = node_.find("expression")) {
      read_expression(*expression);
    } else {
      read_map();
    }
    for (const ColumnId input : made_.inputs) {
      made_.reads_other_rows |=
          is_derived(input) && spec_.derivation_of(made_.table, input).reads_other_rows;
      for (Column& column : columns_) column.sensitive |= table().column(input).sensitive;
    }
    made_.fields = spec_.fields_behind(made_.table, made_.inputs);
    for (std::uint32_t part = 0; part < columns_.size(); ++part) add_column(part);
    spec_.derivations.push_back(std::move(made_));
  }

 private:
  [[nodiscard]] const Table& table() const { return spec_.table(made_.table); }

  void read_table(std::optional<TableId> sole) {
    const Node* name = node_.find("table");
    if (name == nullptr && !sole) node_.fail("`table` is missing here");
    made_.table = name != nullptr ? spec_.table_named(*name) : *sole;
    made_.is_of_record = table().origin == Origin::grouped;
    if (made_.is_of_record) made_.table = table().host;
  }

  void read_expression(const Node& source) {
    node_.allow_only({"table", "column", "expression"});
    if (columns_.size() > 1) node_.get("column").fail("an `expression` gives one column");
    written_[0].allow_only({"name", "required", "sensitive"});
    const Expression& expression =
        made_.expression.emplace(parse_expression(source, spec_, made_.table));
    made_.expression_source = source.scalar;
    if (has_aggregate(expression)) source.fail("a derived column cannot hold a count or a sum");

    bool has_time = false;
    for_each_node(expression, [&](const Expression& node) {
      if (!node.operands.empty() || node.op == Expression::Op::literal) return;
      const bool is_column = node.op == Expression::Op::column;
      const bool is_own = is_column && node.column.reach == Reach::own;
      has_time |= is_column && spec_.table(node.column.table).column(node.column.column).has_time();
      if (is_own && node.column.table != made_.table && spec_.table(node.column.table).is_variant)
        source.fail("this reads a variant's column, so derive it on that variant");
      if (is_own) made_.inputs.push_back(node.column.column);
      made_.reads_other_rows |= !is_own;
    });

    Column& column = columns_[0];
    constexpr std::array kByType{ColumnType::decimal, ColumnType::text, ColumnType::boolean,
                                 ColumnType::date};
    column.type = kByType[std::to_underlying(expression.type)];
    column.sensitive |= expression.sensitive;
    if (column.type != ColumnType::date) return;
    if (has_time) {
      column.type = ColumnType::datetime;
    } else {
      column.date.emplace();
    }
  }

  void read_map() {
    node_.allow_only({"table", "column", "key", "from", "on", "values", "missing", "default",
                      "normalise", "expression"});
    const Node* from = node_.find("from");
    const Node* values = node_.find("values");
    if ((from == nullptr) == (values == nullptr))
      node_.fail("a [[derive]] takes one of `from`, `values` and `expression`",
                 "`from` names an extract, and `values` is a table such as { A = \"Active\" }");
    const Node& key = node_.get("key");
    made_.inputs = table().columns_named(key);
    if (made_.inputs.size() > Derivation::kMostKeyParts)
      key.fail(fmt::format("a key can have at most {} columns", Derivation::kMostKeyParts));

    if (from != nullptr) read_join(*from);
    if (values != nullptr) read_values(*values);
    read_missing();
    if (const Node* ways = node_.find("normalise")) {
      for (Node way : ways->one_or_list()) {
        way.key = "way to normalise";
        made_.normalising.*way.choice<bool Normalising::*>({{"spaces", &Normalising::spaces},
                                                            {"case", &Normalising::letter_case},
                                                            {"zeros", &Normalising::zeros}}) = true;
      }
    }
  }

  void read_join(const Node& from) {
    made_.extract = spec_.extract_named(from);
    const Extract& extract = spec_.extracts[*made_.extract];
    made_.name = extract.name;
    const Node& on = node_.get(node_.find("on") != nullptr ? "on" : "key");
    if (on.one_or_list().size() != made_.inputs.size())
      on.fail("`on` needs as many columns as `key`");
    made_.headings.assign(on.one_or_list().begin(), on.one_or_list().end());

    for (Column& column : columns_) {
      const Node& heading =
          made_.headings.emplace_back(Node::of_text(column.heading, column.place));
      if (!extract.layout) continue;
      // The text comes as it is written there, so it must be read as it is there.
      const Table& source = extract.layout->table(extract.table);
      const Column& origin = source.column(source.column_named(heading));
      column.sensitive |= origin.sensitive;
      for (const Node& key : on.one_or_list()) column.sensitive |= extract.is_sensitive(key);
      if (origin.type == ColumnType::text) continue;
      column.type = origin.type;
      column.number = origin.number;
      column.date = origin.date;
    }
  }

  void read_values(const Node& values) {
    if (const Node* on = node_.find("on"))
      on->fail("`on` names columns of an extract, and needs `from`");
    if (columns_.size() > 1 || made_.inputs.size() > 1)
      values.fail("`values` maps one column to one other", "put more than that in an extract");
    if (values.entries().empty()) values.fail("the table is empty, so no key could be found");
    for (const Node& value : values.items) require_spelling(value, columns_[0]);
    made_.entries = values.items;
  }

  void read_missing() {
    const Node* fallback = node_.find("default");
    if (fallback != nullptr) made_.missing = Missing::fallback;
    if (const Node* missing = node_.find("missing")) {
      made_.missing = missing->choice<Missing>(
          {{"error", Missing::error}, {"default", Missing::fallback}, {"skip", Missing::skip}});
      if ((made_.missing == Missing::fallback) != (fallback != nullptr))
        missing->fail(R"(missing = "default" and `default` go together)",
                      R"(choose a default that can be searched for, such as "UNMAPPED")");
    }
    if (fallback == nullptr) return;

    const bool is_by_column = fallback->kind == Node::Kind::table;
    Names names;
    for (const Column& column : columns_) names.push_back(column.name);
    if (is_by_column) fallback->allow_only(names);
    for (const Column& column : columns_) {
      const Node& value = is_by_column ? fallback->get(column.name) : *fallback;
      require_spelling(value, column);
      made_.defaults.push_back(value.text_or_number());
    }
  }

  void add_column(std::uint32_t part) {
    const Column& column = columns_[part];
    const TableId base = table().base;
    if (table().derived.size() == kMostDerived)
      node_.fail(
          fmt::format("a table can have at most {}", counted(kMostDerived, "derived column")));
    const ColumnId id = made_.columns.emplace_back(kFirstDerived + to_u32(table().derived.size()));

    for (Table& member : spec_.tables) {
      if (member.base != base) continue;
      if (!member.by_name.try_emplace(to_lower(column.name), id).second)
        written_[part].fail(
            fmt::format("table `{}` already has a column `{}`", member.name, column.name),
            "give it a name of its own; `heading` names the extract's column");
      const auto member_id = to_u32(&member - spec_.tables.data());
      const auto is_absent = [&](ColumnId input) { return member.column(input).absent; };
      DerivedColumn& added = member.derived.emplace_back(
          DerivedColumn{column, to_u32(spec_.derivations.size()), part});
      added.absent = (table().is_variant && member_id != made_.table) ||
                     std::ranges::any_of(made_.inputs, is_absent);
      if (!added.absent) draft_.sources[member_id].derived.emplace_back(id, written_[part]);
    }
  }

  Draft& draft_;
  Spec& spec_;
  const Node& node_;
  Derivation made_;
  std::vector<Node> written_;  // by part
  std::vector<Column> columns_;
};

}  // namespace

void add_derivation(Draft& draft, const Node& node, std::optional<TableId> sole) {
  DerivationReader(draft, node).run(sole);
}

}  // namespace flatproof::spec

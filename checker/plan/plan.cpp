#include "plan/plan.hpp"

#include <algorithm>

namespace flatproof::plan {
namespace {

using Op = spec::Expression::Op;

template <typename T>
void add_once(std::vector<T>& items, const T& item) {
  if (!std::ranges::contains(items, item)) items.push_back(item);
}

void revisit(Plan& plan, TableId table, ColumnId column) {
  if (spec::is_derived(column)) return;
  for (const TableId member : plan.tables[rows_table(plan.spec, table)].family) {
    plan.tables[member].revisited[column] = true;
  }
}

/// A column that is always blank would let every rule on it pass.
void require_in_sight(const spec::Spec& spec, TableId read, TableId reader, const Place& place) {
  const spec::Structure& structure = spec.layout_of(reader).structure;
  if (read == reader || !structure.holds(spec::Structure::kFile, reader) ||
      structure.can_follow(read, reader))
    return;
  throw Error(
      place,
      fmt::format(
          "`{}` rows cannot read `{}`, which never comes before them in a group that is still open",
          spec.table(reader).name, spec.table(read).name),
      "put this on the later table; a `sum` ranges over the first table that it names");
}

/// Notes what the rows of `table` need in order to evaluate `expression`.
void note_needs(Plan& plan, const spec::Expression& expression, TableId table, const Place& place,
                const spec::Mistakes& mistakes) {
  const spec::Spec& spec = plan.spec;
  std::vector<Link>& links = plan.layouts[spec.table(table).layout].links;
  const bool embedded = spec.table(table).is_embedded();
  for_each_node(expression, [&](const spec::Expression& node) {
    if (node.op == Op::sequence && !embedded)
      add_once(links, {spec.placed(table), Link::Kind::sequence});
    if (node.aggregate)
      note_needs(plan, node.aggregate->term, node.aggregate->table, place, mistakes);
    if (node.op != Op::column) return;
    const auto& [read, column, reach] = node.column;
    if (reach == spec::Reach::enclosing) {
      mistakes.attempt(
          [&] { require_in_sight(spec, spec.placed(read), spec.placed(table), place); });
      add_once(links, {spec.placed(read), Link::Kind::enclosing});
      return;
    }
    if (reach == spec::Reach::previous && !embedded)
      add_once(links, {spec.placed(read), Link::Kind::previous});
    revisit(plan, read, column);
  });
}

void note_use_in_diagnosis(Plan& plan, Rule& rule) {
  rule.judges_repairs =
      rule.severity == Severity::error && reads_only_its_row(rule) && rule.rests_on.empty();
  if (rule.judges_repairs && !rule.when() && rule.code->name == "REQUIRED") {
    plan.tables[rule.table].required[rule.columns[0]] = true;
  }
  const auto& expected = rule.source->expected;
  if (expected && (expected->op == Op::row_number || expected->op == Op::sequence))
    rule.counter = &*expected;
}

void note_record_needs(Plan& plan) {
  const spec::Spec& spec = plan.spec;
  for (const spec::Layout& layout : spec.layouts) {
    for (const ColumnId column : layout.key) revisit(plan, *layout.keyed_table, column);
  }
  if (!spec.record) return;
  const spec::Record& record = *spec.record;
  for (const ColumnId column : record.key) revisit(plan, record.root, column);
  for (const ColumnId column : record.shared) revisit(plan, record.root, column);

  // A finding on a child row names its record, by the root's key.
  const auto& states = spec.layouts[0].structure.states;
  const bool has_children =
      std::ranges::contains(states, spec::Structure::Role::child, &spec::Structure::State::role);
  if (has_children && !spec.layouts[0].keyed_table && !record.key.empty()) {
    add_once(plan.layouts[0].links, {record.root, Link::Kind::enclosing});
  }
}

}  // namespace

std::size_t Extent::index_of(const spec::Aggregate& total) const {
  return static_cast<std::size_t>(std::ranges::find_if(totals,
                                                       [&](const spec::Aggregate* other) {
                                                         return other == &total ||
                                                                (!total.spelling.empty() &&
                                                                 other->spelling == total.spelling);
                                                       }) -
                                  totals.begin());
}

std::uint32_t LayoutPlan::link_of(Link link) const {
  const auto found = std::ranges::find(links, link);
  return found == links.end() ? kNone : to_u32(found - links.begin());
}

TableId rows_table(const spec::Spec& spec, TableId table) {
  return spec.table(table).origin == spec::Origin::grouped ? spec.table(table).host : table;
}

void for_each_node_of(const Rule& rule, const std::function<void(const spec::Expression&)>& visit) {
  const auto with_aggregates = [&](const spec::Expression& node) {
    visit(node);
    if (node.aggregate) for_each_node(node.aggregate->term, visit);
  };
  if (rule.condition != nullptr) for_each_node(*rule.condition, with_aggregates);
  if (rule.when()) for_each_node(*rule.when(), with_aggregates);
  if (const auto& conversion = rule.source->conversion) for_each_node(conversion->value, visit);
  for (const spec::Derivation* derivation : rule.rests_on) {
    if (derivation->expression) for_each_node(*derivation->expression, visit);
  }
}

bool lapses(const Rule& rule, const spec::Scope& row) {
  return !rule.source->derivation &&
         std::ranges::any_of(rule.rests_on, [&](const spec::Derivation* each) {
           return !row.field({each->table, each->columns[0]}).readable;
         });
}

std::span<const ColumnId> key_columns(const spec::Spec& spec, TableId table) {
  if (!spec.record || spec.table(table).is_embedded()) return {};
  const spec::Layout& layout = spec.layout_of(table);
  if (spec.placed(table) == spec.record->root) return spec.record->key;
  return layout.keyed_table == spec.placed(table) ? layout.key : std::span<const ColumnId>();
}

bool reads_only_its_row(const Rule& rule) {
  bool is_local = rule.timing == Timing::row;
  for_each_node_of(rule, [&](const spec::Expression& node) {
    is_local &= node.op != Op::row_number && node.op != Op::sequence &&
                node.column.reach == spec::Reach::own;
  });
  return is_local;
}

std::string mention(const Rule& rule, const std::string& file) {
  const Place& place = rule.source->place;
  const std::string& id = rule.source->id;
  const std::string name =
      rule.source->from_layout && !id.empty()
          ? "`" + id.substr(id.rfind('.') + 1) + "`"
          : (rule.source->is_from_mapping() ? "the mapping's " : "") + std::string(rule.code->name);
  return place.file == file ? fmt::format("{} on line {}", name, place.line)
                            : fmt::format("{} at {}:{}", name, place.file, place.line);
}

Plan disguised(const Plan& plan) {
  spec::Spec spec = plan.spec;
  spec.disguises_extracts = true;
  std::vector<Error> met_before;
  return Plan(std::move(spec), spec::Mistakes(met_before));
}

Plan::Plan(spec::Spec loaded, const spec::Mistakes& mistakes)
    : spec(std::move(loaded)),
      mapping(wsdl::read_mapping(spec, mistakes)),
      rules(bind_rules(spec, mapping.get(), implied_rules, mistakes)),
      layouts(spec.layouts.size()) {
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    TablePlan& table = tables.emplace_back();
    table.family = spec.table(id).variants;
    table.family.insert(table.family.begin(), id);
    table.required.resize(spec.table(id).columns.size());
    table.revisited.resize(spec.table(id).columns.size());
  }
  if (spec.reader) mistakes.attempt([&] { reader.emplace(spec, mistakes); });
  assign_extents(*this, mistakes);
  note_record_needs(*this);
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (const auto& marker = spec.table(id).when)
      note_needs(*this, *marker, id, spec.table(id).place, mistakes);
  }
  for (const spec::Derivation& derivation : spec.derivations) {
    if (derivation.expression)
      note_needs(*this, *derivation.expression, derivation.table, derivation.place, mistakes);
  }

  for (RuleId id = 0; id < rules.size(); ++id) {
    Rule& rule = rules[id];
    note_use_in_diagnosis(*this, rule);
    const auto note = [&](const spec::Expression& each) {
      note_needs(*this, each, rule.table, rule.source->place, mistakes);
    };
    if (rule.condition != nullptr) note(*rule.condition);
    if (rule.when()) note(*rule.when());
    if (const auto& conversion = rule.source->conversion) note(conversion->value);
    if (rule.timing == Timing::record) {
      record_rules.push_back(id);
    } else if (rule.timing == Timing::key) {
      unique_rules.push_back(id);
      for (const ColumnId column : rule.columns) revisit(*this, rule.table, column);
    } else if (rule.is_on_grouped_root) {
      for (const TableId member : tables[rows_table(spec, rule.table)].family)
        tables[member].rules.push_back(id);
    } else {
      tables[rule.table].rules.push_back(id);
    }
  }
}

}  // namespace flatproof::plan

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "checks/registry.hpp"
#include "checks/unique.hpp"
#include "plan/extracts.hpp"
#include "plan/maps.hpp"
#include "plan/plan.hpp"
#include "wsdl/derive.hpp"

namespace flatproof::plan {
namespace {

using checks::Check;
using checks::Subject;
using ColumnKey = std::pair<TableId, ColumnId>;

class Binder {
 public:
  Binder(spec::Spec& spec, std::forward_list<spec::Rule>& implied)
      : spec_(spec), implied_(implied), extracts_(spec.overlay, spec.read_by_layout) {
    read_maps(spec, extracts_);
  }

  std::vector<Rule> run(const wsdl::Mapping* mapping, const spec::Mistakes& mistakes) {
    for (const spec::Rule& rule : spec_.rules) mistakes.attempt([&] { bind(rule); });
    for (std::uint32_t id = 0; id < spec_.derivations.size(); ++id)
      mistakes.attempt([&] { bind_misses(id); });
    if (mapping != nullptr) {
      const auto id_column = [&](const spec::Extract& each) { return extracts_.id_column(each); };
      mistakes.attempt([&] {
        for (spec::Rule& rule : wsdl::derive_rules(spec_, *mapping, id_column))
          mistakes.attempt([&] { bind(implied_.emplace_front(std::move(rule))); });
      });
    }
    for (const spec::Extract& extract : spec_.extracts)
      mistakes.attempt([&] { extracts_.verify_if_unused(extract); });
    keep_types_in_force();
    std::erase_if(rules_, [&](const Rule& rule) {
      return rule.severity == Severity::off || is_implied_by_key(rule);
    });
    std::ranges::stable_sort(rules_, {}, [&](const Rule& rule) {
      return std::pair(rows_table(spec_, rule.table),
                       rule.columns.empty() ? kNone : rule.columns[0]);
    });
    return std::move(rules_);
  }

 private:
  void bind(const spec::Rule& source) {
    const Check& check = checks::check_for(source);
    const spec::Table& table = spec_.table(source.table);
    // Rule tables exported from elsewhere give an empty string where there is no parameter.
    const auto& parameter = source.parameter;
    if (check.parameter.empty() && !source.from_layout && parameter &&
        (parameter->kind != spec::Node::Kind::text || !parameter->scalar.empty())) {
      parameter->fail(fmt::format("{} takes no parameter", check.code.name));
    }
    if (source.columns.empty() && source.conversion) return bind_family(source, check, {});
    if (source.columns.empty() && check.subject != Subject::label) {
      throw Error(source.place, fmt::format("{} needs a `column`", check.code.name));
    }

    std::vector<ColumnId> columns;
    for (const spec::Node& name : source.columns) {
      const bool is_label = check.subject == Subject::label && source.columns.size() == 1 &&
                            !table.find_column(name.name());
      if (!is_label) columns.push_back(table.column_named(name));
    }
    if (check.subject != Subject::each_column) return bind_family(source, check, columns);
    for (const ColumnId column : columns) bind_family(source, check, {column});
  }

  void bind_misses(std::uint32_t id) {
    using Missing = spec::Derivation::Missing;
    const spec::Derivation& derivation = spec_.derivations[id];
    if (derivation.missing == Missing::skip &&
        is_control(spec_, spec_.table(spec_.placed(derivation.table))))
      throw Error(derivation.keys.of("missing", derivation.place),
                  fmt::format("`{}` rows are in no record, so there is none to skip",
                              spec_.table(derivation.table).name));
    spec::Rule& rule = implied_.emplace_front();
    rule.place = derivation.place;
    rule.table = derivation.is_of_record ? spec_.record->root : derivation.table;
    rule.check = spec::Node::of_text(derivation.map ? "NO_MATCH" : "BUILD");
    rule.severity = derivation.missing == Missing::error ? Severity::error : Severity::note;
    rule.derivation = id;
    bind_family(rule, checks::check_for(rule),
                derivation.map ? derivation.inputs : derivation.columns);
  }

  void note_derivations(Rule& rule) const {
    const std::function<void(ColumnId)> note = [&](ColumnId column) {
      if (!spec::is_derived(column) || spec_.table(rule.table).column(column).absent) return;
      const spec::Derivation& derivation = spec_.derivation_of(rule.table, column);
      if (std::ranges::contains(rule.rests_on, &derivation)) return;
      rule.rests_on.push_back(&derivation);
      std::ranges::for_each(derivation.inputs, note);
    };
    std::ranges::for_each(rule.columns, note);
    std::ranges::for_each(rule.test->other_columns(), note);
    if (const auto id = rule.source->derivation) note(spec_.derivations[*id].columns[0]);
    const auto& conversion = rule.source->conversion;
    for (const spec::Expression* each : {rule.condition, rule.when() ? &*rule.when() : nullptr,
                                         conversion ? &conversion->value : nullptr}) {
      if (each == nullptr) continue;
      for_each_node(*each, [&](const spec::Expression& node) {
        if (node.column.reach == spec::Reach::own) note(node.column.column);
      });
    }
  }

  /// A rule on a table holds for its variants too, where they have its `column`. Any other that
  /// it reads and they lack is blank.
  void bind_family(const spec::Rule& source, const Check& check,
                   const std::vector<ColumnId>& columns) {
    const Rule& first = bind_one(source, check, source.table, columns);
    if (source.from_layout || first.timing == Timing::key) return;
    for (const TableId variant : spec_.table(source.table).variants) {
      const auto absent = [&](ColumnId id) { return spec_.table(variant).column(id).absent; };
      if (std::ranges::none_of(columns, absent)) bind_one(source, check, variant, columns);
    }
  }

  Rule& bind_one(const spec::Rule& source, const Check& check, TableId table,
                 const std::vector<ColumnId>& columns) {
    Rule rule;
    rule.source = &source;
    rule.code = &check.code;
    rule.test = check.bind({spec_, source, table, columns, extracts_});
    rule.table = table;
    rule.columns = columns;
    rule.severity = source.severity;
    rule.is_on_grouped_root = spec_.table(table).origin == spec::Origin::grouped;
    if (!columns.empty()) {
      rule.label = spec_.table(table).column(columns[0]).name;
    } else if (!source.columns.empty()) {
      rule.label = source.columns[0].scalar;
    }
    if (const auto* test = dynamic_cast<const checks::ConditionTest*>(rule.test.get())) {
      rule.condition = &test->condition();
    }
    if (dynamic_cast<const checks::Unique*>(rule.test.get()) != nullptr) rule.timing = Timing::key;
    if (!spec_.derivations.empty()) note_derivations(rule);

    // A rule that says again what the layout says takes its place: one fault, one finding.
    const std::string identity = rule.test->identity();
    if (source.is_from_mapping() && !identity.empty()) {
      Rule* known = find_same({table, columns[0]}, identity);
      if (known != nullptr && known->severity == Severity::error) return *known;
    }
    if (!identity.empty() && !source.when) {
      const auto [known, added] =
          by_identity_.try_emplace({{table, columns[0]}, identity}, rules_.size());
      if (!added) rule.replaced = rules_[known->second].source;
      if (!added) return rules_[known->second] = std::move(rule);
    }
    return rules_.emplace_back(std::move(rule));
  }

  Rule* find_same(ColumnKey column, const std::string& identity) {
    for (const TableId table : {column.first, rows_table(spec_, column.first)}) {
      const auto found = by_identity_.find({{table, column.second}, identity});
      if (found != by_identity_.end()) return &rules_[found->second];
    }
    // Whatever is an integer is a decimal.
    return identity == "number" ? find_same(column, "whole") : nullptr;
  }

  /// A value that cannot be read makes whatever is computed from it unknown, and an unknown passes.
  /// That is safe only if the value has an error of its own.
  void keep_types_in_force() {
    std::set<ColumnKey> computed_with;
    for (const Rule& rule : rules_) {
      if (rule.severity == Severity::off) continue;
      for_each_node_of(rule, [&](const spec::Expression& node) {
        if (node.op != spec::Expression::Op::column ||
            (node.type == spec::Type::text && node.checked_as == spec::Type::text))
          return;
        const TableId table = rows_table(spec_, node.column.table);
        computed_with.emplace(table, node.column.column);
        for (const TableId variant : spec_.table(table).variants)
          computed_with.emplace(variant, node.column.column);
      });
    }
    for (const auto& [table, id] : computed_with) {
      const spec::Column& column = spec_.table(table).column(id);
      if (column.absent) continue;
      spec::Rule& implied = implied_.emplace_front();
      implied.place = column.place;
      implied.table = table;
      implied.check = spec::Node::of_text("TYPE");
      implied.from_layout = column.type != spec::ColumnType::text;
      implied.parameter = spec::Node::of_text("decimal");
      const Check& check = checks::check_for(implied);
      const std::string identity = check.bind({spec_, implied, table, {id}, extracts_})->identity();

      Rule* existing = find_same({table, id}, identity);
      (existing != nullptr ? *existing : bind_one(implied, check, table, {id})).severity =
          Severity::error;
    }
  }

  /// KEY and DUPLICATE say the same, and say more.
  [[nodiscard]] bool is_implied_by_key(const Rule& rule) const {
    const auto key = key_columns(spec_, rule.table);
    if (key.empty() || rule.columns.empty()) return false;
    if (rule.timing == Timing::key)
      return spec_.placed(rule.table) == spec_.record->root &&
             std::ranges::equal(rule.columns, key);
    return rule.code->name == "REQUIRED" && std::ranges::contains(key, rule.columns[0]);
  }

  const spec::Spec& spec_;
  std::forward_list<spec::Rule>& implied_;
  ExtractFiles extracts_;
  std::vector<Rule> rules_;
  std::map<std::pair<ColumnKey, std::string>, std::size_t> by_identity_;
};

}  // namespace

std::vector<Rule> bind_rules(spec::Spec& spec, const wsdl::Mapping* mapping,
                             std::forward_list<spec::Rule>& implied,
                             const spec::Mistakes& mistakes) {
  return Binder(spec, implied).run(mapping, mistakes);
}

}  // namespace flatproof::plan

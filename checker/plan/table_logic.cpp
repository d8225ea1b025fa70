#include "plan/table_logic.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_set.h>

#include "logic/conditions.hpp"

namespace flatproof::plan {
namespace {

/// Whether some `size` of `suspects` clash. They are then left in `chosen`.
bool choose_clash(const std::function<bool(const Demands&)>& clashes,
                  std::span<const Demand* const> suspects, std::size_t size, Demands& chosen) {
  if (chosen.size() == size) return clashes(chosen);
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    chosen.push_back(suspects[i]);
    if (choose_clash(clashes, suspects.subspan(i + 1), size, chosen)) return true;
    chosen.pop_back();
  }
  return false;
}

std::string extent_name(const Plan& plan, const Rule& rule) {
  std::string name = rule.timing == Timing::record ? "record" : "";
  const auto& extents = plan.layouts[plan.spec.table(rule.table).layout].extents;
  std::uint32_t last = kNone;
  for (const std::uint32_t extent : rule.extent_at) {
    if (extent != kNone && std::exchange(last, extent) != extent) name += extents[extent].name;
  }
  return name;
}

logic::Claim claim_of(const Plan& plan, const Rule& rule, logic::Meaning& row) {
  logic::Claims& claims = row.claims();
  const bool goes_by_records = plan.spec.table(rule.table).origin == spec::Origin::grouped;
  row.set_extent(extent_name(plan, rule), goes_by_records);
  std::vector<logic::Claim> ways_to_pass{rule.test->claim(row)};
  if (rule.when()) ways_to_pass.push_back(claims.negation(applies(row, *rule.when())));
  for (const spec::Derivation* each : rule.rests_on) {
    const bool is_own =
        rule.source->derivation && each == &plan.spec.derivations[*rule.source->derivation];
    if (!is_own && each->missing != spec::Derivation::Missing::fallback)
      ways_to_pass.push_back(row.misses(*each));
  }
  // A repeat takes two rows, and the rule must hold for the earlier one too.
  if (rule.when() && rule.timing == Timing::key)
    ways_to_pass.push_back(claims.unknown("the earlier row fails " + row.name_of(*rule.when())));
  if (goes_by_records && rule.timing != Timing::record && !reads_only_its_row(rule))
    ways_to_pass.push_back(claims.unknown("a row does not start its record"));
  return claims.any(ways_to_pass);
}

}  // namespace

TableLogic::TableLogic(logic::Claims& claims, const Plan& plan, TableId table, logic::Naming naming)
    : row(claims, plan.spec, table, naming),
      by_column(plan.spec.table(table).columns.size()),
      marker_(row.has_marker()),
      forms_(by_column.size()) {
  // A claim that was made for another spec may speak of any field.
  for (ColumnId column = 0; column < by_column.size(); ++column) row.variable(column);
  std::vector<RuleId> ids = plan.tables[table].rules;
  for (const auto* list : {&plan.unique_rules, &plan.record_rules}) {
    std::ranges::copy_if(*list, std::back_inserter(ids), [&](RuleId id) {
      const TableId own = rows_table(plan.spec, plan.rules[id].table);
      return own == table || own == plan.spec.table(table).base;
    });
  }
  for (const RuleId id : ids) {
    const Rule& rule = plan.rules[id];
    const logic::Claim claim = claim_of(plan, rule, row);
    Demand& demand =
        demands.emplace_back(Demand{&rule, claim, columns_of(claim), !reads_only_its_row(rule)});
    // Arithmetic hides its columns from the claim.
    for_each_node_of(rule, [&](const spec::Expression& node) {
      if (node.op == spec::Expression::Op::column && is_own(node.column))
        demand.columns.push_back(node.column.column);
    });
    for (const spec::Derivation* each : rule.rests_on) demand.columns.push_back(each->columns[0]);
    demand.columns = plan.spec.fields_behind(table, demand.columns);
  }
  for (const Demand& demand : demands) {
    for (const ColumnId column : demand.columns) by_column[column].push_back(&demand);
  }
  for (const bool is_own : {true, false}) {
    for (const Demand& demand : demands) {
      if (demand.is_of_one_field() != is_own) continue;
      for (const logic::Variable variable : demand.claim->variables)
        by_variable[variable].push_back(&demand);
    }
  }
}

logic::Claim TableLogic::form_of(const std::vector<logic::Claim>& claims) {
  std::set<ColumnId> columns;
  for (const logic::Claim claim : claims)
    std::ranges::copy(columns_of(claim), std::inserter(columns, columns.end()));
  std::vector<logic::Claim> forms;
  forms.reserve(columns.size());
  for (const ColumnId column : columns) forms.push_back(form_of(column));
  return row.claims().all(forms);
}

Demands TableLogic::around(std::vector<logic::Variable> reached, std::size_t most,
                           const std::function<bool(const Demand&)>& wanted) const {
  Demands found;
  absl::flat_hash_set<logic::Variable> seen(reached.begin(), reached.end());
  absl::flat_hash_set<const Demand*> taken;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto entry = by_variable.find(reached[i]);
    if (entry == by_variable.end()) continue;
    for (const Demand* demand : entry->second) {
      if (found.size() >= (demand->is_of_one_field() ? 4 * most : most)) break;
      if (!wanted(*demand) || !taken.insert(demand).second) continue;
      found.push_back(demand);
      std::ranges::copy_if(demand->claim->variables, std::back_inserter(reached),
                           [&](auto each) { return seen.insert(each).second; });
    }
  }
  return found;
}

logic::Claim TableLogic::form_of(ColumnId column) {
  if (spec::is_derived(column)) return row.claims().yes();
  if (forms_[column] != nullptr) return forms_[column];
  std::vector<logic::Claim> parts{row.can_be_written(column)};
  if (std::ranges::contains(key_columns(row.spec(), row.table()), column))
    parts.push_back(row.filled(column));
  const bool is_several = marker_->kind == logic::Term::Kind::all;
  for (const logic::Claim part : is_several ? marker_->parts : std::vector{marker_}) {
    if (part->variables == std::vector{row.variable(column)}) parts.push_back(part);
  }
  return forms_[column] = row.claims().all(parts);
}

bool TableLogic::is_own(const spec::ColumnRef& field) const {
  return field.reach == spec::Reach::own && row.spec().shares_rows(field.table, row.table()) &&
         (field.table == row.table() || !row.spec().table(field.table).is_variant);
}

logic::Solution TableLogic::whole_row(Severity level, const logic::SolverOptions& options) {
  std::vector<logic::Claim> wanted{marker_};
  for (const Demand& demand : demands) {
    if (demand.rule->severity >= level) wanted.push_back(demand.claim);
  }
  wanted.push_back(form_of(wanted));
  return solve(row.claims(), wanted, options);
}

std::optional<Demands> TableLogic::clash_of_whole_row() {
  if (!whole_row(Severity::warning).is_impossible()) return std::nullopt;
  Demands all;
  for (const Demand& demand : demands) all.push_back(&demand);
  std::vector<logic::Claim> subjects = claims_of(all);
  subjects.push_back(marker_);
  return smallest_clash(row.claims(), row.claims().all({marker_, form_of(subjects)}), all);
}

std::vector<ColumnId> TableLogic::columns_of(logic::Claim claim) const {
  std::vector<ColumnId> columns;
  for (const logic::Variable variable : claim->variables) {
    const auto field = row.field_of(variable);
    if (field && is_own(*field)) columns.push_back(field->column);
  }
  return columns;
}

std::vector<logic::Claim> claims_of(const Demands& demands) {
  std::vector<logic::Claim> claims;
  for (const Demand* demand : demands) claims.push_back(demand->claim);
  return claims;
}

Demands smallest_clash(logic::Claims& claims, logic::Claim given, Demands suspects) {
  const auto clashes = [&](const Demands& some) {
    std::vector<logic::Claim> wanted = claims_of(some);
    wanted.insert(wanted.begin(), given);
    return is_impossible(claims, wanted);
  };
  // Every small set first, while there are few enough. Then a set with nothing to spare.
  constexpr std::size_t kMostSets = 3000;
  for (std::size_t size = 0, sets = 1; size < suspects.size() && sets <= kMostSets; ++size) {
    if (Demands chosen; choose_clash(clashes, suspects, size, chosen)) return chosen;
    sets = sets * (suspects.size() - size) / (size + 1);
  }
  for (std::size_t step = std::max<std::size_t>(suspects.size() / 2, 1); step > 0; step /= 2) {
    for (std::size_t end = suspects.size(); end >= step; end -= step) {
      Demands fewer = suspects;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(end - step),
                  fewer.begin() + static_cast<std::ptrdiff_t>(end));
      if (clashes(fewer)) suspects = std::move(fewer);
    }
  }
  return suspects;
}

std::string mention(const Demands& demands, const std::string& file) {
  Names names;
  for (const Demand* demand : demands) names.push_back(mention(*demand->rule, file));
  return listed(names, "and");
}

}  // namespace flatproof::plan

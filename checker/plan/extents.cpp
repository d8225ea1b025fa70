#include <algorithm>

#include <fmt/core.h>

#include "plan/plan.hpp"

namespace flatproof::plan {
namespace {

using spec::Aggregate;
using spec::Structure;
using Totals = std::vector<const Aggregate*>;

Totals totals_of(const Rule& rule) {
  Totals totals;
  for_each_node_of(rule, [&](const spec::Expression& node) {
    if (node.aggregate && !std::ranges::contains(totals, node.aggregate.get())) {
      totals.push_back(node.aggregate.get());
    }
  });
  return totals;
}

void add_totals(Extent& extent, const Totals& totals) {
  for (const Aggregate* total : totals) {
    if (extent.index_of(*total) == extent.totals.size()) extent.totals.push_back(total);
  }
}

std::string group_name(const spec::Spec& spec, const Structure& structure, spec::GroupId group) {
  if (group == Structure::kFile) return "file";
  if (!structure.groups[group].name.empty()) return structure.groups[group].name;
  const auto first = std::ranges::find_if(
      structure.states, [&](auto& state) { return std::ranges::contains(state.groups, group); });
  return first == structure.states.end() ? "group" : spec.table(first->table).name + " group";
}

std::uint32_t track(LayoutPlan& layout, const spec::Spec& spec, const Structure& structure,
                    spec::GroupId group) {
  if (layout.extent_of_group[group] == kNone) {
    layout.extent_of_group[group] = to_u32(layout.extents.size());
    layout.extents.push_back({group, group_name(spec, structure, group), {}});
  }
  return layout.extent_of_group[group];
}

bool ranges_over_keyed_rows(const spec::Spec& spec, const Rule& rule, const Totals& totals) {
  if (!spec.has_keyed_rows() || spec.table(rule.table).base != spec.record->root) return false;
  return spec.layouts[0].keyed_table || std::ranges::any_of(totals, [&](const Aggregate* total) {
           return total->over == Aggregate::Over::table && spec.table(total->table).layout != 0;
         });
}

bool is_in_record(const spec::Spec& spec, const Aggregate& total) {
  if (total.over != Aggregate::Over::table || total.by ||
      spec.table(total.table).origin == spec::Origin::grouped)
    return false;
  return std::ranges::any_of(spec.layout_of(total.table).structure.states, [&](const auto& state) {
    return state.table == spec.placed(total.table) && state.role != Structure::Role::control;
  });
}

void plan_for_record(Plan& plan, Rule& rule, const Totals& totals) {
  if (!std::ranges::all_of(totals, [&](auto* total) { return is_in_record(plan.spec, *total); })) {
    throw Error(rule.source->place, "a rule on a record can total only the record's own rows");
  }
  const auto keep = [&](const spec::Expression& node) {
    if (node.op != spec::Expression::Op::column) return;
    if (node.column.reach != spec::Reach::own || plan.spec.table(node.column.table).is_variant) {
      throw Error(rule.source->place,
                  "a rule that totals a record's rows can read only the record's own columns");
    }
    if (!std::ranges::contains(plan.record_columns, node.column.column)) {
      plan.record_columns.push_back(node.column.column);
    }
  };
  for_each_node(*rule.condition, keep);
  if (rule.when()) for_each_node(*rule.when(), keep);
  rule.timing = Timing::record;
  add_totals(plan.record_extent, totals);
}

/// Whether the group at `depth` around a state has rows for `total` to range over.
bool suits(const spec::Spec& spec, const Structure& structure, const Structure::State& state,
           std::size_t depth, const Aggregate& total) {
  const spec::GroupId group = state.groups[depth - 1];
  if (total.over == Aggregate::Over::lines) return depth <= state.own_depth;
  if (total.over == Aggregate::Over::group) return structure.holds_group(group, total.group);
  const spec::Table& table = spec.table(total.table);
  if (&spec.layout_of(total.table).structure != &structure || table.origin == spec::Origin::grouped)
    return false;
  // A row's total of its own table is over its siblings, not over itself alone.
  if (table.base == state.table) return depth <= state.repeat_depth;
  return structure.holds(group, spec.placed(total.table));
}

void plan_for_group(Plan& plan, Rule& rule, const Totals& totals) {
  const spec::Spec& spec = plan.spec;
  if (spec.table(rule.table).is_embedded()) {
    throw Error(rule.source->place,
                "a rule with a total belongs on the table that holds these rows");
  }
  const Structure& structure = spec.layout_of(rule.table).structure;
  LayoutPlan& layout = plan.layouts[spec.table(rule.table).layout];
  rule.timing = Timing::group;
  rule.totals_by_key =
      std::ranges::any_of(totals, [](auto* total) { return total->by.has_value(); });
  rule.extent_at.assign(structure.states.size(), kNone);
  for (std::size_t id = 1; id < structure.states.size(); ++id) {
    const Structure::State& state = structure.states[id];
    if (state.table != spec.placed(rule.table)) continue;
    std::size_t depth = state.groups.size();
    const auto suited = [&](auto* total) { return suits(spec, structure, state, depth, *total); };
    while (depth > 0 && !std::ranges::all_of(totals, suited)) --depth;
    if (depth == 0) {
      throw Error(rule.source->place,
                  fmt::format("no group around `{}` holds the rows that this totals",
                              spec.table(rule.table).name),
                  "a count or a sum ranges over a group of the structure, or over a record");
    }
    for (const Aggregate* total : totals) {
      if (total->over == Aggregate::Over::group) track(layout, spec, structure, total->group);
    }
    rule.extent_at[id] = track(layout, spec, structure, state.groups[depth - 1]);
    add_totals(layout.extents[rule.extent_at[id]], totals);
  }
}

void plan_totals(Plan& plan, Rule& rule) {
  const Totals totals = totals_of(rule);
  if (totals.empty()) return;
  if (rule.condition == nullptr) {
    throw Error(rule.source->place,
                fmt::format("the `when` of {} cannot hold a count or a sum", rule.code->name),
                "write the whole rule as an ASSERT");
  }
  if (ranges_over_keyed_rows(plan.spec, rule, totals)) {
    plan_for_record(plan, rule, totals);
  } else {
    plan_for_group(plan, rule, totals);
  }
}

}  // namespace

void assign_extents(Plan& plan, const spec::Mistakes& mistakes) {
  const spec::Spec& spec = plan.spec;
  for (spec::LayoutId id = 0; id < spec.layouts.size(); ++id) {
    plan.layouts[id].extent_of_group.assign(spec.layouts[id].structure.groups.size(), kNone);
  }
  plan.record_extent.name = "record";
  if (spec.record) plan.record_columns = spec.record->shared;

  // A record is judged once, whichever variant its root row was.
  std::erase_if(plan.rules, [&](const Rule& rule) {
    const Totals totals = totals_of(rule);
    return rule.table != rule.source->table && !totals.empty() &&
           ranges_over_keyed_rows(spec, rule, totals);
  });
  for (Rule& rule : plan.rules) {
    if (!mistakes.attempt([&] { plan_totals(plan, rule); })) rule.severity = Severity::off;
  }
  std::erase_if(plan.rules, [](const Rule& rule) { return rule.severity == Severity::off; });
}

}  // namespace flatproof::plan

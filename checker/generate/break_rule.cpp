#include "generate/break_rule.hpp"

#include <algorithm>

#include "generate/nudge.hpp"

namespace flatproof::generate {
namespace {

using write::Row;

bool is_of(const spec::Spec& spec, const Row& row, TableId table) {
  return row.table == table || spec.table(row.table).base == table;
}

/// A row of the file that is of the table, or that holds one that is.
bool aim_at_table(Target& target, TableId table) {
  const spec::Spec& spec = target.workshop.plan.spec;
  return target.aim_at([&](const Row& row) {
    return is_of(spec, row, table) || std::ranges::contains(row.inner, table, &Row::table);
  });
}

Names key_of(const spec::Spec& spec, const Row& row) {
  Names key;
  for (const ColumnId column : plan::key_columns(spec, row.table))
    key.push_back(row.fields[column]);
  return key;
}

void follow_record(Target& target, const Row& before, const Row& after) {
  const spec::Spec& spec = target.workshop.plan.spec;
  const Names old_key = key_of(spec, before);
  const Names new_key = key_of(spec, after);
  if (old_key.empty() || target.layout > 0) return;
  for (compose::Document& rows : target.load) {
    for (Row& row : rows) {
      if (spec.layout_of(row.table).keyed_table != spec.table(row.table).base ||
          key_of(spec, row) != old_key)
        continue;
      for (std::size_t i = 0; i < new_key.size(); ++i)
        row.fields[plan::key_columns(spec, row.table)[i]] = new_key[i];
      if (spec.table(row.table).layout > 0) continue;
      for (const ColumnId column : spec.record->shared) row.fields[column] = after.fields[column];
    }
  }
}

std::optional<Decimal> number_in(const spec::Spec& spec, const Row& row, ColumnId column) {
  const std::string& text = row.fields[column];
  const Decimal number = text.empty()
                             ? Decimal::of(0)
                             : parse_number(text, spec.table(row.table).columns[column].number);
  return number.exact() ? std::optional(number) : std::nullopt;
}

bool add_to(const spec::Spec& spec, Row& row, ColumnId column, const Decimal& change) {
  const auto now = number_in(spec, row, column);
  const auto text = now && (*now + change).exact()
                        ? write::spell(spec::Value::of(*now + change), spec::Type::number,
                                       spec.table(row.table).columns[column])
                        : std::nullopt;
  if (text) row.fields[column] = *text;
  return text.has_value();
}

/// A changed amount would unbalance its record too, so a neighbour makes up for it.
void make_up_for(Target& target, const Row& before, const Row& after, Row& neighbour) {
  const plan::Plan& plan = target.workshop.plan;
  const auto opposed = opposed_amounts(plan, after.table);
  for (ColumnId column = 0; column < after.fields.size() && neighbour.table == after.table;
       ++column) {
    const auto was = number_in(plan.spec, before, column);
    const auto is = number_in(plan.spec, after, column);
    if (!was || !is || *was == *is) continue;
    ColumnId other = column;
    for (const auto& [left, right] : opposed) {
      if (neighbour.fields[column].empty() && (column == left || column == right))
        other = left + right - column;
    }
    add_to(plan.spec, neighbour, other, other == column ? *was - *is : *is - *was);
  }
}

bool steer_against(Target& target, const plan::Rule& rule) {
  const plan::Plan& plan = target.workshop.plan;
  return edit_row(target, plan::rows_table(plan.spec, rule.table), [&](const Draft& draft) {
    RowMaker& maker = target.workshop.maker(draft.row().table);
    const auto demand = std::ranges::find(maker.logic.demands, &rule, &plan::Demand::rule);
    if (demand == maker.logic.demands.end()) return false;
    if (!rule.columns.empty()) draft.row().pinned.push_back(rule.columns[0]);
    // It is broken alone, unless other rules forbid the same.
    const logic::Claim fails = target.workshop.claims.negation(demand->claim);
    if (!maker.steer(draft, fails, target.random, [&](auto& each) { return &each == &rule; }) &&
        !maker.steer(draft, fails, target.random, [](auto&) { return true; }))
      return false;
    const compose::RowScope scope(plan, draft.placed, draft.inner);
    for (int tries = 0; tries < 4 && !compose::fails(rule, scope) && !demand->columns.empty();
         ++tries) {
      const ColumnId column = target.random.pick(demand->columns);
      auto change = target.random.one_in(3) ? std::nullopt : nudge(rule, scope, target.random);
      if (change) draft.row().fields[change->column] = change->text;
      if (!change) maker.source(column).draw_filled(target.random, draft.row().fields[column]);
    }
    return true;
  });
}

/// Leaves the first of a run of rows, with amounts that may still add up, so that only their number
/// is wrong.
bool leave_one_row(Target& target, TableId table) {
  const plan::Plan& plan = target.workshop.plan;
  const bool is_inner = plan.spec.table(table).is_embedded();
  std::vector<Row>& rows = is_inner ? target.row().inner : target.rows();
  const auto in_run = [&, key = key_of(plan.spec, target.row())](const Row& row) {
    return is_of(plan.spec, row, table) && (is_inner || key_of(plan.spec, row) == key);
  };
  auto first = rows.begin() + static_cast<std::ptrdiff_t>(is_inner ? 0 : target.index);
  while (first != rows.begin() && in_run(first[-1])) --first;
  const auto end = std::find_if_not(first, rows.end(), in_run);
  if (first == end) return false;
  const bool takes_over = target.random.one_in(2);
  for (const Row& lost : takes_over ? std::span(first + 1, end) : std::span<Row>()) {
    for (ColumnId id = 0; id < lost.fields.size() && lost.table == first->table; ++id) {
      if (plan.spec.table(lost.table).columns[id].type == spec::ColumnType::decimal)
        add_to(plan.spec, *first, id, number_in(plan.spec, lost, id).value_or(Decimal::of(0)));
    }
  }
  for (const auto& [left, right] : opposed_amounts(plan, table)) {
    Names& fields = first->fields;
    fields[left] = fields[right] = std::max(fields[left], fields[right]);  // the filled one
    if (!target.random.one_in(2)) continue;
    add_to(plan.spec, *first, left, -number_in(plan.spec, *first, left).value_or(Decimal::of(0)));
    fields[right].clear();
  }
  rows.erase(first + (target.random.one_in(4) ? 0 : 1), end);
  if (is_inner) write::fill_json_cells(plan.spec, target.row());
  return true;
}

bool upset_total(Target& target, const plan::Rule& rule) {
  std::vector<const spec::Expression*> totals;
  for_each_node_of(rule, [&](const spec::Expression& node) {
    if (node.aggregate) totals.push_back(&node);
  });
  const spec::Expression& total = *target.random.pick(totals);
  const spec::Spec& spec = target.workshop.plan.spec;
  if (const spec::ColumnRef* amount = summed_column(total);
      amount != nullptr && !target.random.one_in(4)) {
    return edit_row(target, amount->table, [&](const Draft& draft) {
      return !draft.row().fields[amount->column].empty() &&
             add_to(spec, draft.row(), amount->column, Decimal::of(1));
    });
  }
  const bool counts_a_table = total.aggregate->over == spec::Aggregate::Over::table;
  if (counts_a_table && !aim_at_table(target, total.aggregate->table)) return false;
  if (counts_a_table && target.random.one_in(2))
    return leave_one_row(target, total.aggregate->table);
  return target.random.one_in(2) ? lose_row(target) : repeat_row(target);
}

}  // namespace

bool edit_row(Target& target, TableId table, const std::function<bool(const Draft&)>& change) {
  const plan::Plan& plan = target.workshop.plan;
  if (!aim_at_table(target, table)) return false;
  compose::Assembler assembler(plan, target.layout);
  for (const Row& row : std::span(target.rows()).first(target.index + 1)) assembler.append(row);
  PlacedRow& placed = *assembler.rows_from(assembler.position().rows)[0];
  const Row before = placed.row = target.row();
  Draft draft{assembler, placed};
  for (std::uint32_t inner = 0; inner < before.inner.size(); ++inner) {
    if (before.inner[inner].table == table && (draft.inner == kNone || target.random.one_in(2)))
      draft.inner = inner;
  }
  if (!change(draft)) return false;
  if (draft.inner != kNone) write::fill_json_cells(plan.spec, placed.row);
  target.row() = placed.row;
  if (!target.random.one_in(3)) follow_record(target, before, placed.row);
  if (target.random.one_in(2)) return true;
  std::vector<Row>& rows = draft.inner == kNone ? target.rows() : target.row().inner;
  const std::size_t next =
      (draft.inner == kNone ? target.index : draft.inner) + (target.random.one_in(2) ? 1 : -1);
  if (next < rows.size())
    make_up_for(target, draft.inner == kNone ? before : before.inner[draft.inner], draft.row(),
                rows[next]);
  if (draft.inner != kNone) write::fill_json_cells(plan.spec, target.row());
  return true;
}

bool repeat_key(Target& target, TableId table, std::span<const ColumnId> columns) {
  const spec::Spec& spec = target.workshop.plan.spec;
  const TableId rows = plan::rows_table(spec, table);
  if (!aim_at_table(target, rows)) return false;
  const Row source = is_of(spec, target.row(), rows)
                         ? target.row()
                         : *std::ranges::find(target.row().inner, rows, &Row::table);
  return edit_row(target, rows, [&](const Draft& draft) {
    for (const ColumnId column : spec.fields_behind(rows, columns))
      draft.row().fields[column] = source.fields[column];
    return true;
  });
}

bool break_rule(Target& target, const plan::Rule& rule) {
  bool is_done = false;
  if (rule.timing == plan::Timing::key) {
    is_done = repeat_key(target, rule.table, rule.columns);
  } else if (rule.timing == plan::Timing::row || rule.source->expected || target.random.one_in(4)) {
    is_done = steer_against(target, rule);
  } else {
    is_done = upset_total(target, rule);
  }
  if (is_done) target.retotal();
  return is_done;
}

}  // namespace flatproof::generate

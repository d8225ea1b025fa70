#include "engine/inspect.hpp"

#include <algorithm>

#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

void check_shapes(Work& work) {
  TypedBatch& typed = work.typed;
  const File& file = work.file();
  typed.sound.resize(work.size());
  std::ranges::fill(typed.sound, 1);
  for (const std::uint32_t row : work.misplaced)
    typed.sound[row] = typed.tables[row] != TypedBatch::kNoTable ? 1 : 0;

  for (TableId id = 0; id < typed.rows_of.size(); ++id) {
    if (typed.rows_of[id].empty()) continue;
    const spec::Table& table = file.spec().table(id);
    const std::uint32_t width = width_suffices(file, table) ? file.width_of(table) : kNone;
    for (const std::uint32_t index : typed.rows_of[id]) {
      const read::Row& row = typed.batch.rows[index];
      if ((row.width == width && row.damage == read::Damage::none && !row.mapped) ||
          settle_shape(typed, index))
        continue;
      typed.sound[index] = 0;
      work.faults.push_back({index, Fault::Kind::malformed});
    }
  }
  // Whatever is wrong with a row that the end of the file cut short, that is the cause.
  if (work.ends_mid_row) {
    typed.sound.back() = 0;
    std::erase_if(work.faults, [&](const Fault& fault) { return fault.row == work.size() - 1; });
  }
}

/// `when` is asked only of the rows that fail, which are few.
void drop_exempt(Work& work, const spec::Expression& when, TableId table,
                 checks::RowList& failures) {
  std::ranges::sort(failures);
  RowInputs inputs(work.batch_of(table), failures);
  const spec::Values applies = evaluate(when, inputs, work.scratch);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    if (applies[i].applies()) failures[kept++] = failures[i];
  }
  failures.resize(kept);
}

void run_rules(Work& work, TableId table) {
  const plan::Plan& plan = work.file().plan;
  Columns& columns = work.columns[table];
  if (columns.all().empty()) return;
  checks::RowList failures;
  for (const plan::RuleId id : plan.tables[table].rules) {
    const plan::Rule& rule = plan.rules[id];
    if (rule.timing != plan::Timing::row) continue;
    failures.clear();
    rule.test->find_failures(columns, failures);
    if (rule.when()) drop_exempt(work, *rule.when(), table, failures);
    for (const std::uint32_t row : failures)
      work.faults.push_back(work.fault_at(table, row, Fault::Kind::rule, id));
  }
}

void add_up_groups(Work& work) {
  const auto& extents = work.file().layout_plan().extents;
  work.extents.resize(extents.size());
  for (Stretches& stretches : work.extents) stretches.starts.clear();
  for (const Boundary& boundary : work.boundaries)
    work.extents[boundary.extent].starts.push_back(boundary.row);
  for (std::size_t i = 0; i < extents.size(); ++i) add_up(work, extents[i], work.extents[i]);
}

}  // namespace

void inspect(Work& work) {
  const File& file = work.file();
  const plan::Plan& plan = file.plan;
  const auto tables = to_u32(plan.tables.size());
  work.columns.resize(tables);
  work.embedded.resize(tables);
  check_shapes(work);
  for (TableId id = 0; id < tables; ++id) {
    if (plan.spec.table(id).is_embedded()) read_embedded_rows(work, id);
    work.columns[id].reset(work.batch_of(id), id, work.scratch);
    run_rules(work, id);
  }

  add_up_groups(work);
  for (TableId id = 0; id < tables; ++id) {
    if (work.columns[id].all().empty()) continue;
    for (const plan::RuleId rule : plan.tables[id].rules) {
      if (plan.rules[rule].timing == plan::Timing::group) screen_group_rule(work, rule);
    }
  }
  work.unique_keys.resize(plan.unique_rules.size());
  for (std::size_t i = 0; i < plan.unique_rules.size(); ++i) {
    gather_unique_keys(work, plan.unique_rules[i], work.unique_keys[i]);
  }
  if (plan.spec.record && !plan.spec.record->key.empty()) gather_record_keys(work);
  std::sort(work.faults.begin(), work.faults.end());
}

}  // namespace flatproof::engine

#include "engine/inspect.hpp"

#include <algorithm>

#include "engine/causes.hpp"
#include "engine/derive.hpp"
#include "engine/reader_check.hpp"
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
    if (const Survey::Table& surveyed = file.surveyed(id); surveyed.shift || surveyed.in_doubt) {
      for (const std::uint32_t row : typed.rows_of[id]) typed.sound[row] = 0;
      if (surveyed.shift && typed.rows_before_of[id] == 0)
        work.add_diagnosis(typed.rows_of[id][0], *surveyed.shift);
      continue;
    }
    const spec::Table& table = file.spec().table(id);
    const std::uint32_t width = width_suffices(file, table) ? file.width_of(table) : kNone;
    for (const std::uint32_t index : typed.rows_of[id]) {
      const read::Row& row = typed.batch.rows[index];
      if ((row.width == width && row.damage == read::Damage::none && !row.mapped) ||
          settle_shape(typed, index))
        continue;
      // Where trimming is the sender's habit, the fields are in their places and can be checked.
      const bool is_readable = file.survey.trims_rows && is_trimmed(file, typed.batch, row, table);
      typed.sound[index] = is_readable ? 1 : 0;
      work.faults.push_back({index, Fault::Kind::malformed});
    }
  }
  // Whatever is wrong with a row that the end of the file cut short, that is the cause.
  if (work.ends_mid_row) {
    typed.sound.back() = 0;
    std::erase_if(work.faults, [&](const Fault& fault) { return fault.row == work.size() - 1; });
  }
}

void run_rules(Work& work, TableId table) {
  const plan::Plan& plan = work.file().plan;
  Columns& columns = work.columns[table];
  if (columns.all().empty()) return;
  checks::RowList failures;
  for (const plan::RuleId id : plan.tables[table].rules) {
    const plan::Rule& rule = plan.rules[id];
    if (rule.timing != plan::Timing::row) continue;
    find_failures(rule, columns, work.batch_of(table), work.scratch, failures);
    for (const std::uint32_t row : failures)
      work.faults.push_back(work.fault_at(table, row, Fault::Kind::rule, id));
  }
}

void run_all_rules(Work& work) {
  const spec::Spec& spec = work.file().spec();
  work.columns.resize(spec.tables.size());
  work.embedded.resize(spec.tables.size());
  derive_columns(work.typed);
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (spec.table(id).is_embedded()) {
      read_embedded_rows(work, id);
      derive_columns(work.embedded[id]->typed);
    } else {
      work.embedded[id].reset();
    }
    work.columns[id].reset(work.batch_of(id), id, work.scratch);
    run_rules(work, id);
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

void find_symptoms(Work& work) {
  check_shapes(work);
  run_all_rules(work);
}

void inspect(Work& work) {
  const plan::Plan& plan = work.file().plan;
  const auto tables = to_u32(plan.tables.size());
  // What a misread row seemed to hold may have made its neighbours fail too.
  if (diagnose(work)) {
    std::erase_if(work.faults, [](const Fault& fault) { return fault.kind >= Fault::Kind::rule; });
    run_all_rules(work);
  }

  if (plan.reader) find_misreads(work);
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
  work.sort_faults();
}

}  // namespace flatproof::engine

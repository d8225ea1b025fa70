#include "engine/trial.hpp"

#include <algorithm>

#include "engine/shape.hpp"

namespace flatproof::engine {

void find_failures(const plan::Rule& rule, Columns& columns, const TypedBatch& typed,
                   spec::Scratch& scratch, checks::RowList& failures) {
  failures.clear();
  rule.test->find_failures(columns, failures);
  if (!rule.rests_on.empty())
    std::erase_if(failures, [&](std::uint32_t row) { return lapses(rule, RowView(typed, row)); });
  if (!rule.when() || failures.empty()) return;

  // `when` is asked only of the rows that fail, which are few.
  std::ranges::sort(failures);
  RowInputs inputs(typed, failures);
  const spec::Values applies = evaluate(*rule.when(), inputs, scratch);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < failures.size(); ++i) {
    if (applies[i].applies()) failures[kept++] = failures[i];
  }
  failures.resize(kept);
}

std::vector<std::string_view> reading_of(const RowView& row) {
  std::vector<std::string_view> fields;
  if (row.file().is_fixed(row.table())) {
    for (ColumnId id = 0; id < row.table().columns.size(); ++id)
      fields.push_back(row.own_field(id).text);
  } else if (!is_regrouped(row.file(), row.table())) {
    fields = row.typed().batch.fields(row.row());
  }
  return fields;
}

Trials::Trials(const File& file) : file_{file.plan, file.layout_id, {}, {}, file.header, {}} {
  file_.framing.loose_padding = file.framing.loose_padding;
  typed_.batch.resize_text(0);
}

void Trials::add(std::span<const std::string_view> fields) { typed_.batch.append(fields); }

std::vector<std::vector<plan::RuleId>> Trials::failed_rules(TableId table) {
  read::Batch& batch = typed_.batch;
  batch.owned = to_u32(batch.rows.size());
  typed_.reset(file_);
  std::ranges::fill(typed_.tables, table);
  for (std::uint32_t row = 0; row < batch.owned; ++row) {
    typed_.rows_of[table].push_back(row);
    typed_.sound.push_back(settle_shape(typed_, row) ? 1 : 0);
  }

  columns_.reset(typed_, table, scratch_);
  std::vector<std::vector<plan::RuleId>> failed(batch.owned);
  checks::RowList failures;
  for (const plan::RuleId id : file_.plan.tables[table].rules) {
    const plan::Rule& rule = file_.plan.rules[id];
    if (!rule.judges_repairs || columns_.all().empty()) continue;
    find_failures(rule, columns_, typed_, scratch_, failures);
    for (const std::uint32_t row : failures) failed[row].push_back(id);
  }
  batch.clear();
  return failed;
}

std::vector<Trials::Failing> Trials::run(TableId table) {
  // A row's rules are in the order of their columns, so equal columns are neighbours.
  std::vector<Failing> failing = failed_rules(table);
  for (std::size_t row = 0; row < failing.size(); ++row) {
    Failing& columns = failing[row];
    for (std::uint32_t& each : columns) {
      const plan::Rule& rule = file_.plan.rules[each];
      each = rule.columns.empty() ? kNone : rule.columns[0];
    }
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    if (typed_.sound[row] == 0) columns.push_back(kNone);
  }
  return failing;
}

}  // namespace flatproof::engine

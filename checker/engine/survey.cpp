// Some causes show only across rows: a layout that is one off, a column that a spreadsheet has
// respelled. Findings are streamed, so the start of the file is checked once beforehand, in
// private. A small file is its own sample, and is checked again only if it has faults.
#include <algorithm>

#include "engine/causes.hpp"
#include "engine/inspect.hpp"
#include "engine/shape.hpp"
#include "engine/typer.hpp"
#include "read/frame.hpp"

namespace flatproof::engine {
namespace {

constexpr std::size_t kMostRowsTried = 32;

/// Fewer rows that fail alike are just so many bad rows.
constexpr std::size_t kFewestForShift = 2;
constexpr std::size_t kFewestForWidth = 3;

bool has_outer_space(std::string_view text) {
  return !is_blank(text) && (text.starts_with(' ') || text.ends_with(' '));
}

/// Whether a delimited file is typed as `a, b, c`, or lined up in columns.
bool pads_fields(const Work& work) {
  const read::Batch& batch = work.typed.batch;
  if (work.file().framing.format != spec::Format::delimited || work.faults.size() < 2) return false;
  std::size_t padded = 0;
  std::size_t all = 0;
  for (const read::Row& row :
       std::span(batch.rows).first(std::min<std::size_t>(work.size(), kMostRowsTried))) {
    for (const std::string_view field : batch.fields(row)) padded += has_outer_space(field) ? 1 : 0;
    all += row.width - 1;
  }
  return padded * 2 > all && padded >= 2;
}

void find_habits(Work& work, Survey& found) {
  const plan::Plan& plan = work.file().plan;
  std::vector<std::vector<std::uint32_t>> rows_by_rule(plan.rules.size());
  for (const Fault& fault : work.faults) {
    if (fault.kind == Fault::Kind::rule)
      rows_by_rule[fault.subject].push_back(work.view(fault).index());
  }
  const bool padded = pads_fields(work);
  for (plan::RuleId id = 0; id < plan.rules.size(); ++id) {
    const plan::Rule& rule = plan.rules[id];
    if (!rule.rests_on.empty()) continue;
    if (padded && !rule.columns.empty() && rule.timing == plan::Timing::row) {
      found.habits[id] = {{Message("the fields of this file have spaces around them"),
                           Message("set trim = true, if those are not data")},
                          has_outer_space,
                          true};
      continue;
    }
    if (rows_by_rule[id].size() < 2 || rule.columns.empty()) continue;
    checks::Sample sample;
    for (const Cell& cell :
         work.columns[plan::rows_table(plan.spec, rule.table)].filled(rule.columns[0])) {
      (std::ranges::binary_search(rows_by_rule[id], cell.row) ? sample.failing : sample.passing)
          .push_back(cell.text());
    }
    if (sample.failing.size() >= 2) found.habits[id] = rule.test->find_habit(sample);
  }
}

void survey_table(const Work& work, TableId id, const std::vector<bool>& fails, Survey& found) {
  const File& file = work.file();
  const spec::Table& table = file.spec().table(id);
  const std::span<const std::uint32_t> rows = work.typed.rows_of[id];
  Survey::Table& result = found.tables[id];
  result.clean_rows = static_cast<std::size_t>(
      std::ranges::count_if(rows, [&](std::uint32_t row) { return !fails[row]; }));
  if (result.clean_rows * 2 > rows.size() || rows.size() - result.clean_rows < kFewestForShift)
    return;

  if (file.is_fixed(table)) {
    Trials trials(file);
    bool moves_all_columns = false;
    result.shift = find_common_shift(work.typed, rows.first(std::min(rows.size(), kMostRowsTried)),
                                     trials, moves_all_columns);
    // Positions that were counted wrongly in one table were counted so in all.
    for (TableId other = 0; other < found.tables.size() && moves_all_columns; ++other) {
      if (other != id) found.tables[other].in_doubt = true;
    }
  }
  const std::uint32_t width = work.typed.batch.rows[rows[0]].width;
  const auto alike = [&](std::uint32_t row) {
    return work.typed.sound[row] == 0 && work.typed.batch.rows[row].width == width;
  };
  if (rows.size() >= kFewestForWidth && width != file.width_of(table) &&
      std::ranges::all_of(rows, alike))
    result.wrong_width = width;
}

}  // namespace

Survey survey(const File& file, read::Input& text) {
  thread_local Work work;
  read::Batch& batch = work.typed.batch;
  const std::string_view sample = text.peek(kSampleSize);
  sample.copy(batch.resize_text(sample.size()).data(), sample.size());
  batch.is_last = sample.size() < kSampleSize;
  read::frame(batch, file.framing);
  Typer(file).run(work);
  find_symptoms(work);
  return survey(work);
}

Survey survey(Work& work) {
  const File& file = work.file();
  const read::Batch& batch = work.typed.batch;
  Survey found{.tables = std::vector<Survey::Table>(file.spec().tables.size()), .habits = {}};
  found.habits.resize(file.plan.rules.size());
  find_habits(work, found);

  std::vector<bool> fails(work.size());
  std::size_t trimmed = 0;
  for (const Fault& fault : work.faults) {
    const RowView row(work.typed, fault.row);
    const bool is_mild =
        fault.kind == Fault::Kind::rule && !file.plan.rules[fault.subject].judges_repairs;
    if (!is_mild) fails[fault.row] = true;
    trimmed += fault.kind == Fault::Kind::malformed &&
                       is_trimmed(row.file(), batch, row.row(), row.table())
                   ? 1
                   : 0;
  }
  for (TableId id = 0; id < found.tables.size(); ++id) survey_table(work, id, fails, found);
  found.trims_rows = trimmed >= kFewestForWidth && trimmed * 4 >= work.size();
  return found;
}

}  // namespace flatproof::engine

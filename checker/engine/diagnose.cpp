// Chooses the rows that are worth a repair, and the order in which repairs are tried.
#include <algorithm>
#include <utility>

#include "checks/codes.hpp"
#include "engine/causes.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

// A file in which every row fails must not take fifty times as long. Past these numbers in a batch,
// the rest of its rows get their plain symptoms.
constexpr int kMostMisses = 24;
constexpr std::size_t kMostRepairs = 48;
constexpr std::uint64_t kRowsWithEveryRepair = 5'000;  // at the start of a file

/// One failing column in a row of the right shape is most likely just a bad value.
bool is_suspect(const RowView& row, std::span<const plan::RuleId> failed) {
  std::size_t columns = 0;
  ColumnId last = kNone;
  for (const plan::RuleId id : failed) {
    const plan::Rule& rule = row.file().plan.rules[id];
    if (rule.judges_repairs && !rule.columns.empty() && row.file().habit_of(id) == nullptr &&
        std::exchange(last, rule.columns[0]) != rule.columns[0])
      ++columns;
  }
  if (columns == 0) return false;  // It may not even have a table.
  if (!row.file().is_fixed(row.table()))
    return columns > 1 && row.row().damage == read::Damage::none;
  return columns > 1 || looks_shifted(row);
}

/// People put a sum under the last row of a spreadsheet.
std::optional<Diagnosis> find_row_of_totals(const RowView& row) {
  const std::string first = to_lower(trim(row.typed().batch.field(row.row(), 0)));
  if (first != "total" && first != "totals" && first != "total:" && first != "grand total")
    return std::nullopt;
  return Diagnosis{
      .code = &codes::kUnknownRow,
      .wording =
          {Message("this is a row of totals, not a {} row", row.table().name),
           Message("take it out, or give it a table of its own, so that its figures are checked")},
      .spec = row.table().place,
      .at = {0, row.row().size}};
}

std::optional<Diagnosis> find_cause(const RowView& row, bool fails, Trials& trials) {
  const read::Damage damage = row.row().damage;
  if (damage == read::Damage::encoding) return std::nullopt;
  if (row.file().is_fixed(row.table())) return find_shift(row, trials);
  if (auto diagnosis = fails ? find_row_of_totals(row) : std::nullopt) return diagnosis;
  if (auto diagnosis = find_misread_escape(row, trials)) return diagnosis;
  if (damage == read::Damage::unclosed_quote) return std::nullopt;
  // Well-formed quotes on one line are more likely meant than not.
  if (damage == read::Damage::none && !row.row().spans_lines) {
    if (auto diagnosis = find_collapse(row, trials)) return diagnosis;
  }
  if (auto diagnosis = find_misread_quote(row, trials)) return diagnosis;
  return damage == read::Damage::none && row.row().spans_lines && fails ? find_collapse(row, trials)
                                                                        : std::nullopt;
}

/// Whether a row has line ends inside it, and more separators than its own fields need.
bool may_hold_rows(const read::Batch& batch, const read::Row& row, const spec::Framing& framing) {
  return row.spans_lines &&
         (framing.escape || std::ranges::count(batch.text(row), framing.separator[0]) >= row.width);
}

struct Suspect {
  std::uint32_t row;
  bool fails;
};

std::vector<Suspect> suspects_in(Work& work) {
  const File& file = work.file();
  std::vector<Suspect> suspects;
  std::vector<plan::RuleId> failed;
  work.sort_faults();
  for (auto fault = work.faults.begin(); fault != work.faults.end();) {
    const RowView row(work.typed, fault->row);
    bool is_malformed = false;
    failed.clear();
    for (; fault != work.faults.end() && fault->row == row.index(); ++fault) {
      is_malformed |= fault->kind == Fault::Kind::malformed && !row.sound();
      if (fault->kind == Fault::Kind::rule && fault->inner_table == kNone)
        failed.push_back(fault->subject);
    }
    if (is_malformed || is_suspect(row, failed)) suspects.push_back({row.index(), true});
  }

  // A quote that swallows rows and closes by luck may leave no symptom at all.
  const auto failing = static_cast<std::ptrdiff_t>(suspects.size());
  for (std::uint32_t row = 0; row < work.size() && work.typed.batch.has_rewritten_rows(); ++row) {
    if (!may_hold_rows(work.typed.batch, work.typed.batch.rows[row], file.framing)) continue;
    const bool listed = std::ranges::binary_search(suspects.begin(), suspects.begin() + failing,
                                                   row, {}, &Suspect::row);
    if (!listed && work.typed.sound[row] != 0) suspects.push_back({row, false});
  }
  return suspects;
}

}  // namespace

bool diagnose(Work& work) {
  const std::vector<Suspect> suspects = suspects_in(work);
  if (suspects.empty()) return false;
  Trials trials(work.file());
  std::vector<std::uint32_t> explained;
  bool were_sound = false;
  int misses = 0;
  for (const auto [index, fails] : suspects) {
    const bool is_late = work.typed.rows_before + index >= kRowsWithEveryRepair;
    if (fails && (misses >= kMostMisses || (is_late && explained.size() >= kMostRepairs))) {
      work.untried.push_back(index);
      continue;
    }
    auto diagnosis = find_cause({work.typed, index}, fails, trials);
    misses += !diagnosis && fails ? 1 : 0;
    if (!diagnosis) continue;
    were_sound |= std::exchange(work.typed.sound[index], 0) != 0;
    if (diagnosis->swallows_rows) work.misplaced.push_back(index);
    explained.push_back(index);
    work.add_diagnosis(index, std::move(*diagnosis));
  }

  std::ranges::sort(explained);
  std::erase_if(work.faults, [&](const Fault& fault) {
    return fault.kind == Fault::Kind::malformed && std::ranges::binary_search(explained, fault.row);
  });
  return were_sound;
}

bool is_misread(const RowView& row) {
  const File& file = row.file();
  if (file.surveyed(row.table_id()).shift || file.surveyed(row.table_id()).in_doubt) return true;
  Trials trials(file);
  const std::vector<std::string_view> fields = reading_of(row);
  if (fields.empty()) return false;
  trials.add(fields);
  const bool fails = is_suspect(row, trials.failed_rules(row.table_id())[0]);
  return (fails || may_hold_rows(row.typed().batch, row.row(), file.framing)) &&
         find_cause(row, fails, trials);
}

}  // namespace flatproof::engine

#include "engine/stray_secret.hpp"

#include <algorithm>

#include "engine/trial.hpp"

namespace flatproof::engine {

namespace {

/// Where a column's field is in a reading.
std::uint32_t place_of(const RowView& row, ColumnId id) {
  return row.file().is_fixed(row.table()) ? id : row.file().field_index(row.table(), id);
}

bool precedes(const RowView& row, ColumnId left, ColumnId right) {
  const spec::Table& table = row.table();
  return row.file().is_fixed(table)
             ? table.columns[left].span.end() == table.columns[right].span.offset
             : place_of(row, left) + 1 == place_of(row, right);
}

bool passes_swapped(const RowView& row, ColumnId one, ColumnId other) {
  std::vector<std::string_view> fields = reading_of(row);
  if (std::max(place_of(row, one), place_of(row, other)) >= fields.size()) return false;
  std::swap(fields[place_of(row, one)], fields[place_of(row, other)]);
  Trials trials(row.file());
  trials.add(fields);
  return std::ranges::none_of(trials.run(row.table_id())[0],
                              [&](ColumnId id) { return id == one || id == other; });
}

bool is_mended_by_swap(const RowView& row, ColumnId failing) {
  const auto& columns = row.table().columns;
  for (ColumnId other = 0; other < columns.size(); ++other) {
    const bool is_secret = columns[other].sensitive;
    if (is_secret != columns[failing].sensitive &&
        (precedes(row, failing, other) || precedes(row, other, failing)) &&
        !is_blank(row.own_field(is_secret ? failing : other).text) &&
        passes_swapped(row, failing, other))
      return true;
  }
  return false;
}

}  // namespace

bool may_hold_stray_secret(const Work& work, std::uint32_t row) {
  const RowView view(work.typed, row);
  if (!work.file().layout().has_sensitive || !view.has_table() || !view.sound()) return false;
  if (std::ranges::binary_search(work.untried, row)) return true;
  return std::ranges::any_of(work.faults_of(row), [&](const Fault& fault) {
    if (fault.kind != Fault::Kind::rule || fault.inner_table != kNone) return false;
    const plan::Rule& rule = work.file().plan.rules[fault.subject];
    return rule.judges_repairs && !rule.columns.empty() && !spec::is_derived(rule.columns[0]) &&
           is_mended_by_swap(view, rule.columns[0]);
  });
}

void leave_only_shapes(const spec::Spec& spec, Finding& finding) {
  const auto hide = [](Datum& datum) { datum = Datum(datum.text(Reveal::shapes), true); };
  if (finding.record && spec.record && !spec.record->key.empty()) hide(*finding.record);
  if (finding.value) hide(*finding.value);
  if (finding.excerpt) {
    for (Datum* part :
         {&finding.excerpt->before, &finding.excerpt->marked, &finding.excerpt->after})
      hide(*part);
  }
  const auto [message, help] = finding.wording;
  finding.wording = {
      Message("{}", message.text(Reveal::shapes)),
      with_note(Message("{}", help.text(Reveal::shapes)),
                "only shapes are shown, since a sensitive field may be in another column")};
}

}  // namespace flatproof::engine

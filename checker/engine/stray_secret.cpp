#include "engine/stray_secret.hpp"

#include <algorithm>

#include "engine/trial.hpp"

namespace flatproof::engine {

bool may_hold_stray_secret(const Work& work, std::uint32_t row) {
  const RowView view(work.typed, row);
  const File& file = work.file();
  if (!file.layout().has_sensitive || !view.has_table() || !view.sound()) return false;
  if (std::ranges::binary_search(work.untried, row)) return true;
  const spec::Table& table = view.table();
  const auto place_of = [&](ColumnId id) {
    return file.is_fixed(table) ? id : file.field_index(table, id);
  };
  const auto are_neighbours = [&](ColumnId one, ColumnId other) {
    const auto precedes = [&](ColumnId left, ColumnId right) {
      return file.is_fixed(table)
                 ? table.columns[left].span.end() == table.columns[right].span.offset
                 : place_of(left) + 1 == place_of(right);
    };
    return precedes(one, other) || precedes(other, one);
  };

  for (const Fault& fault : work.faults_of(row)) {
    if (fault.kind != Fault::Kind::rule || fault.inner_table != kNone) continue;
    const plan::Rule& rule = file.plan.rules[fault.subject];
    if (!rule.judges_repairs || rule.columns.empty() || spec::is_derived(rule.columns[0])) continue;
    const ColumnId failing = rule.columns[0];
    for (ColumnId other = 0; other < table.columns.size(); ++other) {
      const bool is_secret = table.columns[other].sensitive;
      if (is_secret == table.columns[failing].sensitive || !are_neighbours(failing, other) ||
          is_blank(view.own_field(is_secret ? failing : other).text))
        continue;
      std::vector<std::string_view> fields = reading_of(view);
      if (std::max(place_of(failing), place_of(other)) >= fields.size()) continue;
      std::swap(fields[place_of(failing)], fields[place_of(other)]);
      Trials trials(file);
      trials.add(fields);
      if (std::ranges::none_of(trials.run(view.table_id())[0],
                               [&](ColumnId id) { return id == failing || id == other; }))
        return true;
    }
  }
  return false;
}

void hide_stray_secret(const Work& work, std::uint32_t row, Finding& finding) {
  if (!may_hold_stray_secret(work, row)) return;
  const auto hide = [](Datum& datum) { datum = Datum(datum.text(Reveal::shapes), true); };
  if (finding.record && work.file().spec().record && !work.file().spec().record->key.empty())
    hide(*finding.record);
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

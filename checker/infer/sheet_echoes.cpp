#include <algorithm>

#include "infer/sheet.hpp"

namespace flatproof::infer {

void find_echoes(Draft& draft, const Part& sequence) {
  const std::vector<Part>& parts = sequence.parts;
  for (const Part& part : parts) find_echoes(draft, part);
  if (sequence.is_choice || parts.size() < 2 || !parts.front().is_one_row() ||
      !parts.back().is_one_row())
    return;
  const Table& header = draft.tables[parts.front().table];
  for (Column& column : draft.tables[parts.back().table].columns) {
    const auto same = std::ranges::find(header.columns, column.name, &Column::name);
    const bool says_so = has_word(column.notes, "match matches same equal equals") &&
                         has_word(column.notes, "header");
    if (says_so && same != header.columns.end() && same->type == column.type &&
        same->has_zero_dates == column.has_zero_dates && !column.is_marker && column.equals.empty())
      column.equals = header.name + "." + column.name;
  }
}

}  // namespace flatproof::infer

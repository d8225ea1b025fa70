// "Generated on 1 February. Confidential." under the last row of a spreadsheet.
#include <algorithm>

#include "infer/rows.hpp"
#include "infer/tables.hpp"
#include "value/text.hpp"

namespace flatproof::infer {

std::vector<Row> take_footer(Draft& draft) {
  constexpr std::size_t kMostRows = 5;
  std::vector<Row>& rows = draft.rows;
  if (draft.is_fixed() || usual_width(pointers_to(rows)) < 3) return {};
  const auto is_sentence = [&](const Row& row) {
    return row.width() == rows.back().width() && trim(row.fields[0]).contains(' ') &&
           !has_word(row.fields[0], "total totals count") &&
           std::all_of(row.fields.begin() + 1, row.fields.end(), is_blank);
  };
  const auto first = std::find_if_not(rows.rbegin(), rows.rend(), is_sentence).base();
  std::vector<Row> footer(first, rows.end());
  if (footer.size() > kMostRows || first == rows.begin()) return {};
  rows.erase(first, rows.end());
  return footer;
}

void add_footer(std::vector<Row> footer, Draft& draft) {
  if (footer.empty()) return;
  Table& table = draft.tables.emplace_back(
      Table{.is_filler = true, .doubts = {"a sentence under the last row is taken for no data"}});
  // The rows have kept the room for these, so what points to them stays good.
  for (Row& row : footer) table.rows.push_back(&draft.rows.emplace_back(std::move(row)));
}

}  // namespace flatproof::infer

// "Generated on 1 February. Confidential." under the last row of a spreadsheet. A footer is not
// loaded, so no row of data may pass for one: it goes by its first word, and by its blanks.
#include <algorithm>
#include <ranges>
#include <set>

#include <absl/strings/ascii.h>

#include "infer/rows.hpp"
#include "infer/tables.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

std::string first_word(const Row& row) {
  const std::string& text = row.fields[0];
  return {text.begin(), std::ranges::find_if_not(text, absl::ascii_isalpha)};
}

/// A row of totals that was known by being last is known by a blank from now on.
void mark_total_row(Draft& draft) {
  Table& data = draft.tables.front();
  Table& totals = draft.tables.back();
  const bool is_only_last = draft.tables.size() == 2 && data.marker.empty() &&
                            totals.marker.empty() && !totals.label &&
                            totals.rows[0] == &draft.rows.back();
  if (!is_only_last) return;
  for (std::uint32_t field = 0; field < totals.rows[0]->width(); ++field) {
    if (!is_blank(totals.rows[0]->fields[field]) ||
        std::ranges::any_of(data.fields({field, 1}), is_blank))
      continue;
    totals.blank = field;
    return;
  }
  data.doubts.push_back(
      where(*totals.rows[0]) +
      " looks like the totals, but would be loaded; it needs a table with a `when`");
  data.rows.push_back(totals.rows[0]);
  draft.tables.pop_back();
}

}  // namespace

std::vector<Row> take_footer(Draft& draft) {
  constexpr std::string_view kOpenings =
      "generated created printed exported prepared produced made run report source note notes "
      "confidential copyright end page this all for please";
  std::vector<Row>& rows = draft.rows;
  if (draft.is_fixed() || usual_width(pointers_to(rows)) < 3) return {};
  const auto is_sentence = [&](const Row& row) {
    return row.width() == rows.back().width() && has_word(first_word(row), kOpenings) &&
           std::ranges::all_of(row.fields | std::views::drop(1), is_blank);
  };
  const auto first = std::ranges::find_if_not(rows | std::views::reverse, is_sentence).base();
  if (first == rows.begin()) return {};
  std::vector<Row> footer(first, rows.end());
  rows.erase(first, rows.end());
  return footer;
}

void add_footer(std::vector<Row> footer, Draft& draft) {
  if (footer.empty()) return;
  mark_total_row(draft);
  std::set<std::string> openings;
  for (const Row& row : footer) openings.insert(first_word(row));
  Table& table = draft.tables.emplace_back(
      Table{.is_filler = true,
            .openings = {openings.begin(), openings.end()},
            .doubts = {"a sentence under the last row is taken for no data"}});
  // The rows have kept the room for these, so what points to them stays good.
  for (Row& row : footer) table.rows.push_back(&draft.rows.emplace_back(std::move(row)));
}

}  // namespace flatproof::infer

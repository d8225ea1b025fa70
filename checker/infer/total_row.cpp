// A spreadsheet's row of totals has no marker to speak of: any label, in any language, or none.
#include <algorithm>

#include <fmt/core.h>

#include "infer/tables.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

std::optional<std::uint32_t> label_of_total(const Row& row) {
  const auto label = std::ranges::find_if_not(row.fields, is_blank);
  const bool is_total = label != row.fields.end() && has_word(*label, "total totals subtotal") &&
                        (row.fields.size() == 1 || std::ranges::any_of(row.fields, is_blank));
  return is_total ? std::optional(to_u32(label - row.fields.begin())) : std::nullopt;
}

bool ends_in_sum(const Table& table, std::uint32_t field) {
  constexpr Int128 kLeastThatTells = 100;
  std::vector<std::string_view> fields = table.fields({field, 1});
  Column column;
  if (!take_as_numbers(column, fields)) return false;
  const Decimal last = parse_number(trim(fields.back()), column.number);
  fields.pop_back();
  std::erase_if(fields, is_blank);
  Decimal sum = Decimal::of(0);
  for (const std::string_view each : fields) sum = sum + parse_number(trim(each), column.number);
  return fields.size() > 2 && sum.exact() && last.exact() && sum == last &&
         abs(sum).units >= kLeastThatTells;
}

}  // namespace

void find_total_row(Draft& draft) {
  if (draft.is_fixed() || draft.tables.size() != 1 || draft.rows.size() < 3) return;
  const Row& last = draft.rows.back();
  const std::optional<std::uint32_t> label = label_of_total(last);
  bool is_total = label.has_value();
  for (std::uint32_t field = 0; field < last.width() && draft.has_all_rows; ++field)
    is_total |= ends_in_sum(draft.tables[0], field);
  if (is_total) {
    draft.tables[0].rows.pop_back();
    draft.tables.push_back({.label = label, .rows = {&last}});
    if (!label) draft.tables[1].doubts = {"the last row of every file is taken for its totals"};
  }
  Table& data = draft.tables[0];
  const auto subtotal = std::ranges::find_if(
      data.rows, [](const Row* row) { return label_of_total(*row).has_value(); });
  if (subtotal != data.rows.end())
    data.doubts.push_back(fmt::format(
        "{} looks like a subtotal, but would be loaded; such rows need a table with a `when`",
        where(**subtotal)));
}

}  // namespace flatproof::infer

#include "infer/rows.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>

#include "read/frame.hpp"
#include "value/text.hpp"

namespace flatproof::infer {

std::string as_units(std::string_view text, const spec::Framing& framing) {
  if (framing.units == spec::Units::bytes || is_ascii(text)) return std::string(text);
  std::string units;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    units += static_cast<char>(character < 0x80 ? character : 0x80U | character);
  }
  return units;
}

char class_of(char unit) {
  if (is_digit(unit)) return '9';
  if (absl::ascii_isalpha(to_byte(unit)) || to_byte(unit) >= 0x80) return 'A';
  return unit == ' ' ? ' ' : '.';
}

bool is_figure(std::string_view field) {
  return std::ranges::any_of(field, is_digit) &&
         (field.find_first_not_of("0123456789+-.,/:$%() \u00A0\u202F") == std::string_view::npos ||
          !currency_in(field).empty());
}

std::vector<Row> read_rows(const Names& windows, const spec::Framing& framing) {
  spec::Framing by_lines = framing;
  by_lines.line_end = spec::LineEnd::usual;
  const bool is_fixed = framing.format == spec::Format::fixed;
  std::vector<Row> rows;
  read::PlainRow plain;
  for (const std::string& window : windows) {
    const bool is_first = &window == windows.data();
    bool follows_gap = !is_first;
    std::uint64_t line = 1;
    for (std::string_view rest = window; !rest.empty() && read_plainly(rest, true, by_lines, plain);
         rest.remove_prefix(plain.extent), line += plain.lines) {
      const std::string_view text = rest.substr(0, plain.size);
      const bool is_comment = !framing.comment.empty() && text.starts_with(framing.comment);
      // A window may start or end inside quotes.
      const bool is_torn = windows.size() > 1 && plain.damage != read::Damage::none;
      if (is_comment || is_torn || text == "\x1A" || is_empty(plain, rest)) continue;
      Row& row = rows.emplace_back(Row{is_first ? line : 0});
      row.follows_gap = std::exchange(follows_gap, false);
      if (is_fixed) row.units = as_units(text, framing);
      for (std::size_t i = 0; i < plain.fields.size(); ++i) row.fields.emplace_back(plain.value(i));
    }
  }
  return rows;
}

std::size_t usual_width(const std::vector<const Row*>& rows) {
  std::map<std::size_t, std::size_t, std::greater<>> counts;
  for (const Row* row : rows) ++counts[row->width()];
  return counts.empty()
             ? 0
             : std::ranges::max_element(counts, {}, [](auto& each) { return each.second; })->first;
}

std::vector<const Row*> pointers_to(const std::vector<Row>& rows) {
  std::vector<const Row*> pointers;
  pointers.reserve(rows.size());
  for (const Row& row : rows) pointers.push_back(&row);
  return pointers;
}

}  // namespace flatproof::infer

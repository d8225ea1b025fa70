#include "reports/csv.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "value/text.hpp"

namespace flatproof::reports {

std::string csv_field(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

std::string spreadsheet_row(const Names& fields) {
  std::string row;
  for (const std::string& field : fields) {
    const std::string text = printable(field);
    if (&field != fields.data()) row += ',';
    row += csv_field(trim(text).find_first_of("=+-@") == 0 ? "'" + text : text);
  }
  return row + "\n";
}

}  // namespace flatproof::reports

#include "reports/csv.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "value/text.hpp"

namespace flatproof::reports {

namespace {

std::string in_csv_quotes(std::string_view text) {
  return '"' + absl::StrReplaceAll(std::string(text), {{"\"", "\"\""}}) + '"';
}

}  // namespace

void append_csv(std::string& out, std::string_view text) {
  // With no way out of the loop, it is vectorised.
  unsigned marks = 0;
  for (const char c : text)
    marks |= static_cast<unsigned>(c == ',' || c == '"' || c == '\n' || c == '\r');
  if (marks == 0) [[likely]] {
    out += text;
  } else {
    out += in_csv_quotes(text);
  }
}

std::string csv_field(const std::string& text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
  };
  return std::ranges::all_of(text, is_plain) ? text : in_csv_quotes(std::string_view(text));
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

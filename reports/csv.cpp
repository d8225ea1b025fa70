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

std::size_t count_csv_marks(std::string_view text) {
  // Sums of single bytes, which the compiler does sixteen at a time.
  constexpr std::size_t kStretch = 240;
  std::size_t count = 0;
  for (std::size_t start = 0; start < text.size(); start += kStretch) {
    std::uint8_t some = 0;
    for (const char c : text.substr(start, kStretch))
      some += static_cast<std::uint8_t>(static_cast<int>(c == ',') + static_cast<int>(c == '"') +
                                        static_cast<int>(c == '\n') + static_cast<int>(c == '\r'));
    count += some;
  }
  return count;
}

void append_csv(std::string& out, std::string_view text) {
  if (count_csv_marks(text) == 0) {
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

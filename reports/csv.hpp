#pragma once

#include <string>
#include <string_view>

#include "value/phrase.hpp"

namespace flatproof::reports {

/// Commas, quotes and line ends.
[[nodiscard]] std::size_t count_csv_marks(std::string_view text);

/// One field, in quotes only if it holds any of those.
void append_csv(std::string& out, std::string_view text);

/// For a reader with any separator: in quotes, unless it is only letters, digits and `_-.`.
[[nodiscard]] std::string csv_field(const std::string& text);

/// For a spreadsheet: a field that it would take for a formula gets a `'` before it.
[[nodiscard]] std::string spreadsheet_row(const Names& fields);

}  // namespace flatproof::reports

#pragma once

#include <string>
#include <string_view>

#include "value/phrase.hpp"

namespace flatproof::reports {

/// For a program to read back exactly: in quotes, unless it is only letters, digits and `_-.`.
[[nodiscard]] std::string csv_field(const std::string& text);

/// For a spreadsheet: a field that it would take for a formula gets a `'` before it.
[[nodiscard]] std::string spreadsheet_row(const Names& fields);

}  // namespace flatproof::reports

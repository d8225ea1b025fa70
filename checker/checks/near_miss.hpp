#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "checks/check.hpp"

namespace flatproof::checks {

using Accepts = std::function<bool(std::string_view)>;

/// Help for a rejected value that only spaces, letter case or a spreadsheet keep from passing.
/// Empty if none of those explains it.
[[nodiscard]] Message near_miss(std::string_view text, const Accepts& accepts);

/// The same, from what `NearMisses` has found.
[[nodiscard]] Message near_miss(std::optional<Normalising> difference);

/// A column of codes that a spreadsheet took for numbers.
[[nodiscard]] std::optional<Habit> spreadsheet_habit(const std::string& column,
                                                     const Sample& sample, const Accepts& accepts);

/// Whether it is like `1.2E+11`.
[[nodiscard]] bool is_spreadsheet_exponent(std::string_view text);

}  // namespace flatproof::checks

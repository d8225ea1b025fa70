#pragma once

#include <functional>
#include <string_view>

#include "value/datum.hpp"

namespace flatproof::checks {

/// Help for a rejected value that only spaces, letter case or leading zeros keep from passing.
/// Empty if none of those explains it.
[[nodiscard]] Message near_miss(std::string_view text,
                                const std::function<bool(std::string_view)>& accepts);

}  // namespace flatproof::checks

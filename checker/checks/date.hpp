#pragma once

#include <memory>
#include <optional>

#include "checks/check.hpp"

namespace flatproof::checks {

/// The test behind DATE, and behind TYPE for dates and times. No format means ISO 8601.
[[nodiscard]] std::unique_ptr<Test> date_test(const Binding& binding,
                                              std::optional<DateFormat> format);

}  // namespace flatproof::checks

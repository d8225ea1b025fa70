// How a number that its column cannot read may be written, and what to say of that.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "value/number.hpp"

namespace flatproof::checks {

/// Those most like `own` come first.
[[nodiscard]] std::vector<NumberFormat> other_spellings(const NumberFormat& own,
                                                        std::span<const std::string_view> texts);

/// Such as "decimal commas and thousands separators".
[[nodiscard]] std::string difference(const NumberFormat& own, const NumberFormat& other);

/// The keys for the first of `fitting`, and for the next that gives `text` another value: `1,234`
/// is ambiguous.
[[nodiscard]] std::string keys_that_fit(const NumberFormat& own,
                                        std::span<const NumberFormat> fitting,
                                        std::string_view text);

}  // namespace flatproof::checks

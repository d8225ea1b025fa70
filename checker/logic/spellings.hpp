// The texts that are numbers, dates and booleans, as regular languages. Tests hold each to the
// parser that the engine uses. `outcomes` is a mask of `Expression::kLess`, `kEqual` and
// `kGreater`.
#pragma once

#include <optional>

#include "logic/claims.hpp"
#include "value/date.hpp"
#include "value/number.hpp"

namespace flatproof::logic {

inline constexpr const char* kTruePattern = "[Tt][Rr][Uu][Ee]|1";
inline constexpr const char* kBooleanPattern = "[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[01]";

[[nodiscard]] std::string number_pattern(const NumberFormat& format);

/// How a number compares with `bound`. It says nothing of a text that is no number.
[[nodiscard]] Claim number_compares(Claims& claims, Variable text, const NumberFormat& format,
                                    unsigned outcomes, const Decimal& bound);

/// That a number has at most `digits` significant digits, and at most `places` of them after the
/// point. It says nothing of a text that is no number.
[[nodiscard]] Claim number_fits(Claims& claims, Variable text, const NumberFormat& format,
                                std::uint32_t digits, std::uint32_t places);

/// No format means ISO 8601.
[[nodiscard]] Claim is_date(Claims& claims, Variable text, const std::optional<DateFormat>& format);

/// How a date compares with `bound`. It says nothing of a text that is no date.
[[nodiscard]] Claim date_compares(Claims& claims, Variable text, const DateFormat& format,
                                  unsigned outcomes, Moment bound);

/// The texts that compare so with `bound`, by code points.
[[nodiscard]] std::string text_order_pattern(unsigned outcomes, std::string_view bound);

}  // namespace flatproof::logic

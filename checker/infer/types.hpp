#pragma once

#include <span>

#include "infer/draft.hpp"

namespace flatproof::infer {

[[nodiscard]] bool names_identifier(std::string_view heading);

/// The likelier first.
[[nodiscard]] const std::vector<DateFormat>& usual_date_formats();
[[nodiscard]] bool is_only_digits(const DateFormat& format);

/// Digits alone are a date only in the years that business files have.
[[nodiscard]] std::optional<Moment> parse_likely_date(std::string_view text,
                                                      const DateFormat& format);

/// Each gives the column its type if all but a few of the fields have it, and says whether they do.
/// The fields have their padding.
bool take_as_dates(Column& column, std::span<const std::string_view> fields);
bool take_as_numbers(Column& column, std::span<const std::string_view> fields);

/// One of those, or a boolean, or text; and whether it is required.
void find_type(Column& column, std::span<const std::string_view> fields, bool is_fixed);

/// Leaves it plain text.
void drop_type(Column& column);

/// Whether its name or its values are those of personal or bank data.
[[nodiscard]] bool looks_sensitive(const Column& column, std::span<const std::string_view> fields);

/// Whether it is the zeros that many files write for no date.
[[nodiscard]] bool is_zero_date(std::string_view text, const DateFormat& format);

}  // namespace flatproof::infer

#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

/// Text as one byte for each of the layout's positions. What is not ASCII becomes a high byte.
[[nodiscard]] std::string as_units(std::string_view text, const spec::Framing& framing);

/// `9` for a digit, `A` for a letter, a space for a space, and `.` for the rest.
[[nodiscard]] char class_of(char unit);

/// Whether a field is a number, an amount, a date or a time, by its characters alone.
[[nodiscard]] bool is_figure(std::string_view field);

/// The rows of a sample's windows, without its comments and empty lines.
[[nodiscard]] std::vector<Row> read_rows(const Names& windows, const spec::Framing& framing);

/// The commonest width.
[[nodiscard]] std::size_t usual_width(const std::vector<const Row*>& rows);

[[nodiscard]] std::vector<const Row*> pointers_to(const std::vector<Row>& rows);

}  // namespace flatproof::infer

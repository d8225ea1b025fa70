#pragma once

#include <optional>

#include "orchestrate/step.hpp"
#include "spec/spec.hpp"

namespace flatproof::orchestrate {

/// Where an expression gets a field from, and what it then does with it, as far as its text shows.
struct Access {
  enum class Way : std::uint8_t { other, line, slice, split, index, name, written };

  Way way = Way::other;
  std::string item{};  // how it spells the line or the row
  spec::Span span{};   // of a slice
  std::uint32_t padded_by = 0;
  std::string text{};                    // a name, or what it splits on
  std::optional<std::uint32_t> index{};  // of a split or a CSV column
  bool trims = false;
  bool changes_case = false;
  bool gives_number = false;
  bool gives_truth = false;
  bool has_default = false;
  bool does_more = false;  // than take the field, trim it and convert it

  [[nodiscard]] bool goes_through_csv() const { return way == Way::index || way == Way::name; }
};

[[nodiscard]] Access access_of(const Step& step);

/// An expression that reads a column as its layout means it. `item` spells the line or the row.
[[nodiscard]] std::string right_expression(const spec::Spec& spec, spec::TableId table,
                                           spec::ColumnId id, const std::string& item,
                                           bool as_number, bool by_name);

/// One that writes `value` out at the column's width.
[[nodiscard]] std::string right_padding(const spec::Column& column, const std::string& value);

}  // namespace flatproof::orchestrate

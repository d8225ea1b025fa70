#pragma once

#include "spec/column.hpp"
#include "value/finding.hpp"

namespace flatproof::write {

/// Why a field cannot be written.
enum class Misfit : std::uint8_t {
  none,
  not_of_type,
  loses_digits,
  loses_sign,
  loses_time,
  lacks_part,
  has_no_field,
  too_wide,
  has_mark,
  clashes,
  not_in_encoding
};

/// Spells one column's values as another column spells them. Text that needs no change keeps it.
class Reformat {
 public:
  /// A text column that has a `date` holds dates.
  Reformat(spec::Column from, spec::Column to);

  [[nodiscard]] const spec::Column& from() const { return from_; }
  [[nodiscard]] const spec::Column& to() const { return to_; }
  [[nodiscard]] bool copies() const { return way_ == Way::copy; }

  /// `text` is filled. It may still be too wide afterwards.
  [[nodiscard]] Misfit apply(std::string_view text, std::string& out) const;

 private:
  enum class Way : std::uint8_t { copy, number, date, boolean, none };

  [[nodiscard]] Misfit apply_to_number(std::string_view text, std::string& out) const;
  [[nodiscard]] bool shuffle_date(std::string_view text, std::string& out) const;
  [[nodiscard]] Misfit apply_to_date(std::string_view text, std::string& out) const;

  spec::Column from_;
  spec::Column to_;
  Way way_ = Way::copy;
  bool is_same_format_ = false;
  std::vector<int> shuffle_;
};

/// A column with no layout of its own, for the same values: plain numbers, and dates as in ISO
/// 8601.
[[nodiscard]] spec::Column plain(const spec::Column& column);

}  // namespace flatproof::write

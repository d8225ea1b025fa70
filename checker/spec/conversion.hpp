#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "spec/evaluate.hpp"

// From a row's values to the text of an XML element. `check` and `send` share this, so whatever
// passes the one can be built by the other.
namespace flatproof::spec {

/// The values that an element or an attribute takes.
struct Target {
  enum class Kind : std::uint8_t { text, boolean, date, datetime, decimal, time, binary };

  static constexpr std::uint32_t kAnyDigits = Decimal::kMaxScale;

  Kind kind = Kind::text;
  std::optional<std::uint32_t> max_size{};
  Names allowed{};  // any, if there are none
  std::uint32_t digits = kAnyDigits;
  std::uint32_t places = kAnyDigits;
  std::optional<Decimal> least{};

  /// Whether a field's text is sent as it stands.
  [[nodiscard]] bool takes_text() const { return kind == Kind::text || kind >= Kind::time; }

  /// The pattern of such text.
  [[nodiscard]] const pattern::Pattern& text_pattern() const;

  [[nodiscard]] bool holds(const Decimal& number) const;
};

/// "a decimal of at most 26 digits, with at most 6 places"
[[nodiscard]] std::string describe(const Target& target);

/// A field that is longer may overflow before its zeros can be dropped, so it is never sent as a
/// number.
inline constexpr std::uint32_t kLongestNumber = 38;

struct Conversion {
  Expression value;
  std::optional<Expression> when{};
  std::optional<DateFormat> date{};  // of a text column that a DATE rule says holds dates
  Target target{};

  // Of a cell that lists references.
  Names id_types{};
  bool needs_entry = false;

  /// The column that it sends, unless it computes something or reads another row.
  [[nodiscard]] std::optional<ColumnId> column() const;

  /// The column of its own row that is all that it reads, if there is such.
  [[nodiscard]] std::optional<ColumnId> sole_column() const;
};

struct Converted {
  std::string text{};  // empty if it is left out
  Message problem{};   // goes on from the value's name
  bool is_of_type = true;
};

[[nodiscard]] Converted convert(const Conversion& conversion, const Scope& row, Scratch& scratch);

/// Whether values of a type can ever suit a target. Text can suit any.
[[nodiscard]] bool can_convert(Type type, const Target& target);

/// The same number, with no zeros at the end of its places.
[[nodiscard]] Decimal shortest(Decimal number);

}  // namespace flatproof::spec

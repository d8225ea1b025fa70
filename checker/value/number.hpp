#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "value/bytes.hpp"
#include "value/decimal.hpp"

namespace flatproof {

enum class Sign : std::uint8_t { leading, trailing, overpunch, none, any, brackets };

/// As a spec writes them.
inline constexpr std::array<std::string_view, 6> kSignNames{"leading", "trailing", "overpunch",
                                                            "none",    "any",      "brackets"};

/// An overpunched last digit: 0 to 9, then -0 to -9.
inline constexpr std::string_view kPunches = "{ABCDEFGHI}JKLMNOPQR";

/// How a column spells its numbers.
struct NumberFormat {
  bool whole = false;  // digits only: an integer, or a decimal whose point is implied
  int implied_places = 0;
  Sign sign = Sign::leading;
  char decimal_mark = '.';
  char thousands_mark = '\0';  // none
  std::string currency{};      // may stand before or after the digits, or their sign

  [[nodiscard]] bool has_punches() const { return sign == Sign::overpunch || sign == Sign::any; }

  /// Whether it is as a spreadsheet shows money, with spaces to line it up.
  [[nodiscard]] bool is_for_show() const { return sign == Sign::brackets || !currency.empty(); }

  /// Whether any program would read the text, if not always at the right scale.
  [[nodiscard]] bool is_usual() const {
    return (sign == Sign::leading || sign == Sign::none) && (whole || decimal_mark == '.') &&
           thousands_mark == '\0' && currency.empty();
  }

  bool operator==(const NumberFormat&) const = default;
};

/// Unknown if `text` is not a number in this format; overflow if it is one that needs over 128
/// bits.
[[nodiscard]] Decimal parse_number(std::string_view text, const NumberFormat& format = {});

/// The reverse of `parse_number`, filled with zeros to `width`, with no thousands marks and no
/// currency. Nothing if the format would lose the number's sign or some of its places.
[[nodiscard]] std::optional<std::string> spell_number(const Decimal& number,
                                                      const NumberFormat& format,
                                                      std::size_t width = 0);

/// The well-known currency, or the percent sign, that stands beside the digits of `text`, if one
/// does.
[[nodiscard]] std::string_view currency_in(std::string_view text);

/// `format`, with the brackets and the currency that these texts have.
[[nodiscard]] NumberFormat as_shown_in(std::span<const std::string_view> texts,
                                       NumberFormat format);

/// `parse_number` for each cell, several times faster. `numbers` has room for them all.
void parse_numbers(std::span<const Cell> cells, const NumberFormat& format, Decimal* numbers);

}  // namespace flatproof

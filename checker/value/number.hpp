#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "value/bytes.hpp"
#include "value/decimal.hpp"

namespace flatproof {

enum class Sign : std::uint8_t { leading, trailing, overpunch, none, any };

/// An overpunched last digit: 0 to 9, then -0 to -9.
inline constexpr std::string_view kPunches = "{ABCDEFGHI}JKLMNOPQR";

/// How a column spells its numbers.
struct NumberFormat {
  bool whole = false;  // digits only: an integer, or a decimal whose point is implied
  int implied_places = 0;
  Sign sign = Sign::leading;
  char decimal_mark = '.';
  char thousands_mark = '\0';  // none

  bool operator==(const NumberFormat&) const = default;
};

/// Unknown if `text` is not a number in this format; overflow if it is one that needs over 128
/// bits.
[[nodiscard]] Decimal parse_number(std::string_view text, const NumberFormat& format = {});

/// The reverse of `parse_number`, filled with zeros to `width`. Nothing if the format would lose
/// the number's sign or some of its places.
[[nodiscard]] std::optional<std::string> spell_number(const Decimal& number,
                                                      const NumberFormat& format,
                                                      std::size_t width = 0);

/// `parse_number` for each cell, several times faster. `numbers` has room for them all.
void parse_numbers(std::span<const Cell> cells, const NumberFormat& format, Decimal* numbers);

}  // namespace flatproof

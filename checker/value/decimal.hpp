#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>

namespace flatproof {

__extension__ using Int128 [[gnu::aligned(8)]] = __int128;

/// An exact number, `units / 10^scale`. Like a NaN, a state other than `exact` spreads through
/// arithmetic, so a total needs no checks until it is read.
struct Decimal {
  /// In rising order of precedence: an unknown part has been reported already, so it silences the
  /// overflow that it may have caused.
  enum class State : std::uint8_t { exact, overflow, unknown };

  static constexpr int kMaxScale = 38;

  Int128 units;
  std::int32_t scale;
  State state;

  [[nodiscard]] static constexpr Decimal of(Int128 units, int scale = 0) {
    return {units, scale, State::exact};
  }
  [[nodiscard]] static constexpr Decimal overflow() { return {0, 0, State::overflow}; }
  [[nodiscard]] static constexpr Decimal unknown() { return {0, 0, State::unknown}; }

  [[nodiscard]] constexpr bool exact() const { return state == State::exact; }
};

enum class Rounding : std::uint8_t { half_away_from_zero, down, up };

// The general cases of the inline operators below.
[[nodiscard]] Decimal add_unlike(Decimal left, Decimal right);
[[nodiscard]] Decimal remainder_in_full(Decimal left, Decimal right);
[[nodiscard]] std::strong_ordering compare_unlike(Decimal left, Decimal right);

[[nodiscard]] inline Decimal operator+(const Decimal& left, const Decimal& right) {
  // A zero can take any scale for free, and every total starts as one.
  Decimal sum{0, std::max(left.scale, right.scale), std::max(left.state, right.state)};
  const int rescaled =
      (static_cast<int>(left.scale != sum.scale) & static_cast<int>(left.units != 0)) |
      (static_cast<int>(right.scale != sum.scale) & static_cast<int>(right.units != 0));
  if (rescaled == 0 && !__builtin_add_overflow(left.units, right.units, &sum.units)) {
    return sum;
  }
  return add_unlike(left, right);
}

[[nodiscard]] Decimal operator-(const Decimal& value);
[[nodiscard]] Decimal operator-(const Decimal& left, const Decimal& right);
[[nodiscard]] Decimal operator*(const Decimal& left, const Decimal& right);

/// Exact where the quotient ends; otherwise cut off after 18 decimal places. `right` is not zero.
[[nodiscard]] Decimal operator/(const Decimal& left, const Decimal& right);

/// The remainder has the sign of `left`. `right` is not zero.
[[nodiscard]] inline Decimal operator%(const Decimal& left, const Decimal& right) {
  // Dividing 128 bits takes ten times as long, and codes and check digits never need it.
  const bool small = (left.scale | right.scale) == 0 && ((left.units | right.units) >> 32U) == 0;
  if (!small || !left.exact() || !right.exact()) return remainder_in_full(left, right);
  return Decimal::of(static_cast<std::uint32_t>(left.units) %
                     static_cast<std::uint32_t>(right.units));
}

/// Compares exact values: 1.50 equals 1.5.
[[nodiscard]] inline std::strong_ordering operator<=>(const Decimal& left, const Decimal& right) {
  const bool comparable = left.scale == right.scale || right.units == 0;
  return comparable ? left.units <=> right.units : compare_unlike(left, right);
}
[[nodiscard]] inline bool operator==(const Decimal& left, const Decimal& right) {
  return std::is_eq(left <=> right);
}

/// Adds up many numbers. Those of one scale that fit 64 bits, as amounts do, cannot overflow 128
/// and need no checks.
class Sum {
 public:
  explicit Sum(const Decimal& start) : rest_(start) {}

  void add(const Decimal& number) {
    const auto units = static_cast<std::int64_t>(number.units);
    // A zero with fewer places fits too. Where zeros fall cannot be predicted, so this is no
    // branch.
    const bool fits_scale = std::max(number.scale, scale_ * static_cast<int>(units == 0)) == scale_;
    if (units == number.units && fits_scale && number.exact()) [[likely]] {
      units_ += units;
    } else {
      rest_ = total() + number;
      units_ = 0;
      scale_ = number.exact() ? number.scale : scale_;
    }
  }

  [[nodiscard]] Decimal total() const { return rest_ + Decimal::of(units_, scale_); }

 private:
  Decimal rest_;
  Int128 units_ = 0;
  int scale_ = 0;
};

[[nodiscard]] Decimal abs(const Decimal& value);
[[nodiscard]] Decimal round(const Decimal& value, int places, Rounding rounding);
[[nodiscard]] std::string to_string(const Decimal& value);

}  // namespace flatproof

#include "value/decimal.hpp"

#include <array>

#include <fmt/format.h>

namespace flatproof {
namespace {

constexpr int kQuotientPlaces = 18;

Int128 power_of_ten(int exponent) {
  static constexpr auto kPowers = [] {
    std::array<Decimal, Decimal::kMaxScale + 1> powers{Decimal::of(1)};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i].units = powers[i - 1].units * 10;
    return powers;
  }();
  return kPowers[static_cast<std::size_t>(exponent)].units;
}

Decimal with_scale(const Decimal& value, int scale) {
  if (scale == value.scale) return value;
  Decimal result{0, scale, value.state};
  if (__builtin_mul_overflow(value.units, power_of_ten(scale - value.scale), &result.units)) {
    result.state = std::max(result.state, Decimal::State::overflow);
  }
  return result;
}

/// Applies `operation` to the units of both numbers, once they are exact and of one scale.
template <typename Operation>
Decimal at_common_scale(const Decimal& left, const Decimal& right, Operation operation) {
  const int scale = std::max(left.scale, right.scale);
  const Decimal first = with_scale(left, scale);
  const Decimal second = with_scale(right, scale);
  if (!first.exact() || !second.exact()) return {0, 0, std::max(first.state, second.state)};
  return operation(first.units, second.units, scale);
}

}  // namespace

Decimal add_unlike(Decimal left, Decimal right) {
  return at_common_scale(left, right, [](Int128 first, Int128 second, int scale) {
    Decimal sum = Decimal::of(0, scale);
    return __builtin_add_overflow(first, second, &sum.units) ? Decimal::overflow() : sum;
  });
}

Decimal operator-(const Decimal& value) { return value * Decimal::of(-1); }

Decimal operator-(const Decimal& left, const Decimal& right) { return left + -right; }

Decimal operator*(const Decimal& left, const Decimal& right) {
  Decimal product{0, left.scale + right.scale, std::max(left.state, right.state)};
  if (!product.exact()) return {0, 0, product.state};
  const bool wrapped = __builtin_mul_overflow(left.units, right.units, &product.units);
  return wrapped || product.scale > Decimal::kMaxScale ? Decimal::overflow() : product;
}

Decimal operator/(const Decimal& left, const Decimal& right) {
  const Decimal size = at_common_scale(abs(left), abs(right), [](Int128 top, Int128 bottom, int) {
    Decimal quotient = Decimal::of(top / bottom);
    Int128 rest = top % bottom;
    while (rest != 0 && quotient.scale < kQuotientPlaces) {
      Int128 shifted = 0;
      if (__builtin_mul_overflow(rest, 10, &rest) ||
          __builtin_mul_overflow(quotient.units, 10, &shifted) ||
          __builtin_add_overflow(shifted, rest / bottom, &quotient.units)) {
        return Decimal::overflow();
      }
      ++quotient.scale;
      rest %= bottom;
    }
    return quotient;
  });
  return (left.units < 0) == (right.units < 0) ? size : -size;
}

Decimal remainder_in_full(Decimal left, Decimal right) {
  return at_common_scale(left, abs(right), [](Int128 first, Int128 second, int scale) {
    return Decimal::of(first % second, scale);
  });
}

std::strong_ordering compare_unlike(Decimal left, Decimal right) {
  const int scale = std::max(left.scale, right.scale);
  const Decimal first = with_scale(left, scale);
  const Decimal second = with_scale(right, scale);
  // The one that cannot take the other's scale is the further from zero.
  if (!first.exact()) return left.units <=> 0;
  if (!second.exact()) return 0 <=> right.units;
  return first.units <=> second.units;
}

Decimal abs(const Decimal& value) { return value.units < 0 ? -value : value; }

Decimal round(const Decimal& value, int places, Rounding rounding) {
  if (!value.exact() || value.scale <= places) return value;
  const Int128 step = power_of_ten(value.scale - places);
  const Int128 rest = value.units % step;
  const bool nearest = rounding == Rounding::half_away_from_zero;
  Int128 units = value.units / step;
  if (nearest ? rest >= step / 2 : rounding == Rounding::up && rest > 0) ++units;
  if (nearest ? -rest >= step / 2 : rounding == Rounding::down && rest < 0) --units;
  return Decimal::of(units, places);
}

std::string to_string(const Decimal& value) {
  const bool negative = value.units < 0;
  const auto narrow = static_cast<std::int64_t>(value.units);
  std::string text =
      narrow == value.units ? fmt::format_int(narrow).str() : fmt::to_string(value.units + 0);
  const std::size_t sign = negative ? 1 : 0;
  if (const std::size_t least = sign + value.scale + 1; text.size() < least)
    text.insert(sign, least - text.size(), '0');
  if (value.scale > 0) text.insert(text.size() - static_cast<std::size_t>(value.scale), ".");
  return text;
}

}  // namespace flatproof

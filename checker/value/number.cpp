#include "value/number.hpp"

#include <algorithm>
#include <bit>

#include "value/text.hpp"

namespace flatproof {
namespace {

struct Signed {
  std::string_view digits;
  bool negative = false;
  int punched_digit = -1;  // the last digit, where it shares a character with the sign
};

bool is_sign(char c) { return c == '-' || c == '+'; }

Signed split_sign(std::string_view text, Sign sign) {
  if (sign == Sign::any) {
    sign = is_sign(text.front()) ? Sign::leading
                                 : (is_sign(text.back()) ? Sign::trailing : Sign::overpunch);
  }
  const std::string_view all_but_last = text.substr(0, text.size() - 1);
  if (sign == Sign::brackets && text.front() == '(' && text.back() == ')')
    return {trim(all_but_last.substr(1)), true};
  if ((sign == Sign::leading || sign == Sign::brackets) && is_sign(text.front()))
    return {text.substr(1), text.front() == '-'};
  if (sign == Sign::trailing && is_sign(text.back())) return {all_but_last, text.back() == '-'};
  if (sign == Sign::overpunch) {
    const std::size_t punch = kPunches.find(text.back());
    if (punch != std::string_view::npos) {
      return {all_but_last, punch >= 10, static_cast<int>(punch % 10)};
    }
  }
  return {text};
}

/// With the spaces between it and the number. Returns whether it was there.
bool remove_currency(std::string_view& text, std::string_view currency) {
  if (currency.empty() || trim(text).size() != text.size()) return false;
  if (text.starts_with(currency)) {
    text = trim(text.substr(currency.size()));
  } else if (text.ends_with(currency)) {
    text = trim(text.substr(0, text.size() - currency.size()));
  } else {
    return false;
  }
  return true;
}

Signed split_shown(std::string_view text, const NumberFormat& format) {
  text = trim(text);
  const bool was_outside = remove_currency(text, format.currency);
  if (text.empty()) return {};
  // The zero of a spreadsheet's accounting format.
  if (was_outside && text == "-") return {"0"};
  Signed parts = split_sign(text, format.sign);
  if (!was_outside) remove_currency(parts.digits, format.currency);
  return parts;
}

/// Whether the marks in the whole part of a number, if it has any, fall every three digits.
bool is_grouped_well(std::string_view whole, char mark) {
  if (!whole.contains(mark)) return true;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if ((whole[i] == mark) != ((whole.size() - i) % 4 == 0)) return false;
  }
  return whole.front() != mark;
}

void append_digit(Decimal& number, int digit) {
  if (number.units < (Int128{1} << 120U)) {
    number.units = number.units * 10 + digit;
  } else if (__builtin_mul_overflow(number.units, 10, &number.units) ||
             __builtin_add_overflow(number.units, digit, &number.units)) {
    number = Decimal::overflow();
  }
}

/// The top bit of each byte of `values` that is above nine.
std::uint64_t non_digits(std::uint64_t values) {
  return (((values & each_byte(0x7F)) + each_byte(0x76)) | values) & each_byte(0x80);
}

/// The number that eight digit values spell, by multiplying pairs, then fours, then the halves.
std::uint64_t eight_digits(std::uint64_t values) {
  values = (values * 2561 >> 8U) & 0x00FF00FF00FF00FFULL;
  values = (values * 6553601 >> 16U) & 0x0000FFFF0000FFFFULL;
  return values * 42949672960001ULL >> 32U;
}

/// The usual spellings with no branch on the data: an optional minus, then up to `Longest` bytes of
/// digits whose mark, if any, is in the last eight. False leaves the cell to `parse_number`.
template <bool Whole, std::uint32_t Longest>
bool parse_usual(const Cell& cell, const NumberFormat& format, Decimal& number) {
  const bool negative = format.sign == Sign::leading && cell.data[0] == '-';
  const std::uint32_t size = cell.size - (negative ? 1 : 0);
  if (size - 1 >= Longest) return false;

  const char* end = cell.data + cell.size;
  const WordPair outside = first_bytes(16 - size);
  std::uint64_t front = Longest > 8 ? (load_word(end - 16) ^ each_byte('0')) & ~outside.front : 0;
  std::uint64_t back = (load_word(end - 8) ^ each_byte('0')) & ~outside.back;
  int places = format.implied_places;
  if constexpr (!Whole) {
    const std::uint64_t mark = non_digits(back);
    if (mark != 0) {
      const int index = std::countr_zero(mark) / 8;
      places = 7 - index;
      if (places == 0 || end[index - 8] != format.decimal_mark) return false;
      // Close the gap: every byte before the mark moves one place towards the end.
      const std::uint64_t moved = ~0ULL >> static_cast<unsigned>(8 * places);
      back = (back & ~moved) | (((back << 8U) | (front >> 56U)) & moved);
      front <<= 8U;
    }
  }
  if ((non_digits(front) | non_digits(back)) != 0) return false;

  const auto units =
      static_cast<std::int64_t>(eight_digits(front) * 100'000'000 + eight_digits(back));
  number = Decimal::of(negative ? -units : units, places);
  return true;
}

/// Zero-filled fields all have one size and no sign, so one mask serves them all. Returns how many
/// cells were like that.
template <std::uint32_t Longest>
std::size_t parse_zero_filled(std::span<const Cell> cells, int places, Decimal* numbers) {
  const std::uint32_t size = cells[0].size;
  const WordPair outside = first_bytes(16 - size);
  std::size_t count = 0;
  for (; count < cells.size() && cells[count].size == size; ++count) {
    const char* end = cells[count].data + size;
    const std::uint64_t back = (load_word(end - 8) ^ each_byte('0')) & ~outside.back;
    const std::uint64_t front =
        Longest > 8 ? (load_word(end - 16) ^ each_byte('0')) & ~outside.front : 0;
    if ((non_digits(front) | non_digits(back)) != 0) break;
    const std::uint64_t units =
        Longest > 1 ? eight_digits(front) * 100'000'000 + eight_digits(back) : back >> 56U;
    numbers[count] = Decimal::of(units, places);
  }
  return count;
}

template <bool Whole>
void parse_each(std::span<const Cell> cells, const NumberFormat& format, Decimal* numbers) {
  // One word is half the work of two, but choosing for each cell would be an unpredictable branch.
  const auto sample = cells.first(std::min<std::size_t>(cells.size(), 16));
  const bool mostly_short =
      std::ranges::count_if(sample, [](auto& cell) { return cell.size > 8; }) <= 1;
  for (const Cell& cell : cells) {
    const bool parsed = (mostly_short && parse_usual<Whole, 8>(cell, format, *numbers)) ||
                        parse_usual<Whole, 16>(cell, format, *numbers);
    if (!parsed) *numbers = parse_number(cell.text(), format);
    ++numbers;
  }
}

}  // namespace

Decimal parse_number(std::string_view text, const NumberFormat& format) {
  if (text.empty()) return Decimal::unknown();
  const auto [digits, negative, punched_digit] =
      format.is_for_show() ? split_shown(text, format) : split_sign(text, format.sign);

  Decimal number = Decimal::of(0);
  std::size_t mark = std::string_view::npos;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool in_whole_part = mark == std::string_view::npos;
    if (is_digit(digits[i])) {
      append_digit(number, digits[i] - '0');
    } else if (in_whole_part && digits[i] == format.decimal_mark && !format.whole) {
      mark = i;
    } else if (!in_whole_part || format.thousands_mark == '\0' ||
               digits[i] != format.thousands_mark) {
      return Decimal::unknown();
    }
  }
  if (punched_digit >= 0) {
    append_digit(number, punched_digit);
  } else if (digits.empty() || !is_digit(digits.back())) {
    return Decimal::unknown();
  }
  if (format.thousands_mark != '\0' &&
      !is_grouped_well(digits.substr(0, mark), format.thousands_mark)) {
    return Decimal::unknown();
  }

  const std::size_t places =
      mark == std::string_view::npos ? 0 : digits.size() - mark - (punched_digit >= 0 ? 0 : 1);
  if (!number.exact() || places > Decimal::kMaxScale) return Decimal::overflow();
  return Decimal::of(negative ? -number.units : number.units,
                     static_cast<int>(places) + format.implied_places);
}

std::optional<std::string> spell_number(const Decimal& number, const NumberFormat& format,
                                        std::size_t width) {
  Decimal shown = abs(number);
  if (format.whole && shown.scale == format.implied_places) {
    shown.scale = 0;
  } else if (format.whole) {
    for (int i = 0; i < format.implied_places; ++i) shown = shown * Decimal::of(10);
    const Decimal whole = round(shown, 0, Rounding::down);
    if (shown.exact() && whole != shown) return std::nullopt;
    shown = whole;
  }
  const bool negative = number.units < 0;
  if (!shown.exact() || (negative && format.sign == Sign::none)) return std::nullopt;

  std::string text = to_string(shown);
  if (shown.scale > 0) text[text.size() - shown.scale - 1] = format.decimal_mark;
  std::string_view before;
  std::string_view after;
  if (negative && format.sign == Sign::brackets) {
    before = "(";
    after = ")";
  } else if (negative && format.sign != Sign::overpunch) {
    (format.sign == Sign::trailing ? after : before) = "-";
  }
  text.insert(0, width - std::min(width, before.size() + text.size() + after.size()), '0');
  if (format.sign == Sign::overpunch)
    text.back() = kPunches[text.back() - '0' + (negative ? 10 : 0)];
  text.insert(0, before).append(after);
  return text;
}

std::string_view currency_in(std::string_view text) {
  static constexpr auto kKnown = std::to_array<std::string_view>(
      {"$",  "€",   "£",   "¥",   "₹",   "₩",   "₱",   "R$",  "US$", "C$",  "CA$", "A$", "kr",
       "zł", "USD", "EUR", "GBP", "CAD", "AUD", "CHF", "JPY", "INR", "MXN", "BRL", "%"});
  constexpr std::string_view kNumberParts = "0123456789+-.,'() ";
  text.remove_prefix(std::min(text.find_first_not_of(kNumberParts), text.size()));
  const auto* known =
      std::ranges::find(kKnown, trim(text.substr(0, text.find_last_not_of(kNumberParts) + 1)));
  return known != kKnown.end() ? *known : std::string_view();
}

NumberFormat as_shown_in(std::span<const std::string_view> texts, NumberFormat format) {
  if (format.has_punches()) return format;
  for (const std::string_view text : texts) {
    if (text.contains('(')) format.sign = Sign::brackets;
    if (format.currency.empty()) format.currency = currency_in(text);
  }
  return format;
}

void parse_numbers(std::span<const Cell> cells, const NumberFormat& format, Decimal* numbers) {
  if (format.whole) {
    const std::uint32_t size = cells.empty() ? 0 : cells[0].size;
    const auto parse = size == 1 ? parse_zero_filled<1>
                                 : (size <= 8 ? parse_zero_filled<8> : parse_zero_filled<16>);
    const std::size_t done = size - 1 < 16 ? parse(cells, format.implied_places, numbers) : 0;
    parse_each<true>(cells.subspan(done), format, numbers + done);
  } else {
    parse_each<false>(cells, format, numbers);
  }
}

}  // namespace flatproof

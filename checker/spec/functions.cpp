#include "spec/functions.hpp"

#include <algorithm>
#include <functional>

#include "value/text.hpp"

namespace flatproof::spec {
namespace {

constexpr Type kNumber = Type::number;
constexpr Type kText = Type::text;
constexpr Type kBoolean = Type::boolean;
constexpr Type kDate = Type::date;
constexpr std::string_view kNeedsDigits = "a check digit needs digits to work from";

/// The arguments for one row, all of them known.
struct In {
  const Values* arguments;
  std::size_t row;
  Scratch& scratch;

  const Value& operator[](std::size_t index) const { return arguments[index][row]; }
};

/// Makes a loop over many rows out of `Body`, which deals with one.
template <std::size_t Count, typename Body>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only from an array does a braced list give its size.
Function define(std::string_view name, const Type (&parameters)[Count], Type result,
                Body /*body*/) {
  const auto loop = [](const Values* given, std::span<Value> results, Scratch& scratch)
                        __attribute__((flatten)) {
                          std::array<Values, Count> arguments;
                          std::copy_n(given, Count, arguments.begin());
                          for (std::size_t row = 0; row < results.size(); ++row) {
                            const In in{arguments.data(), row, scratch};
                            Value::State worst = in[0].state();
                            for (std::size_t i = 1; i < Count; ++i)
                              worst = std::max(worst, in[i].state());
                            if (worst == Value::State::known) [[likely]] {
                              results[row] = Body{}(in);
                              continue;
                            }
                            for (std::size_t i = 0; i < Count; ++i) {
                              if (in[i].state() == worst) results[row] = in[i];
                            }
                          }
                        };
  const bool is_total = result == kText || result == kBoolean || name == "length" ||
                        (Count == 1 && parameters[0] == kDate);
  return {name, {std::begin(parameters), std::end(parameters)}, result, loop, is_total};
}

/// A number as a count from 0 to `most`.
std::size_t clamped(const Value& value, Int128 most = 1 << 30) {
  const Decimal count = value.number();
  const Int128 whole = (count.scale == 0 ? count : round(count, 0, Rounding::down)).units;
  return static_cast<std::size_t>(whole < 0 ? 0 : (whole > most ? most : whole));
}

Value rounded(const Value& value, std::size_t places, Rounding rounding) {
  return Value::of(round(value.number(), static_cast<int>(places), rounding));
}

Value to_places(const Value& value, const Value& places) {
  if (places.number().units < 0) return Value::failure("it rounds to fewer than no places");
  return rounded(value, clamped(places), Rounding::half_away_from_zero);
}

template <typename Divide>
Value divided(In in, Divide divide) {
  if (in[1].number().units == 0) return Value::failure("it divides by zero");
  return Value::of(divide(in[0].number(), in[1].number()));
}

Value days_later(const Value& date, const Decimal& days) {
  constexpr Int128 kFurthest = 300'000'000'000;  // about 9,500 years
  const Decimal moment =
      round(date.number() + days * Decimal::of(kSecondsPerDay), 0, Rounding::down);
  const bool in_range = moment.exact() && abs(moment).units < kFurthest;
  return in_range ? Value::of(moment) : Value::failure("a date is out of range");
}

CalendarDay day_of(const Value& date) {
  return calendar_day(static_cast<Moment>(date.number().units));
}

std::string_view without_first(std::string_view text, std::size_t count) {
  return text.substr(first_characters(text, count).size());
}

Value part(In in) {
  const std::size_t before = std::max<std::size_t>(clamped(in[1]), 1) - 1;
  return Value::of_text(without_first(first_characters(in[0].text(), clamped(in[2])), before));
}

Value right(In in) {
  const std::size_t size = count_characters(in[0].text());
  return Value::of_text(without_first(in[0].text(), size - clamped(in[1], size)));
}

Value number(In in) {
  if (is_blank(in[0].text())) return Value::none(Value::State::blank);
  const Decimal parsed = parse_number(trim(in[0].text()));
  return parsed.state == Decimal::State::unknown ? Value::failure("its text is not a number")
                                                 : Value::of(parsed);
}

Value date(In in) {
  if (is_blank(in[0].text())) return Value::none(Value::State::blank);
  // The format is a literal, so nearly every row finds it here.
  thread_local DateFormat format;
  if (format.pattern() != in[1].text()) format = DateFormat(in[1].text());
  const std::optional<Moment> day = format.parse(trim(in[0].text()));
  return day ? Value::of_integer(*day) : Value::failure("its text is not a date in that format");
}

/// Folds `step(total, index, digit)` over text that must be all digits.
template <typename Step>
Value fold_digits(std::string_view digits, Step step) {
  if (digits.empty()) return Value::none(Value::State::blank);
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (!is_digit(digits[i])) return Value::failure(kNeedsDigits);
    total = step(total, i, static_cast<unsigned>(digits[i] - '0'));
  }
  return Value::of_integer(total);
}

Value weighted_sum(In in) {
  const std::string_view digits = in[0].text();
  const std::string_view weights = in[1].text();
  if (weights.empty()) return Value::failure("there are no weights");
  if (!std::ranges::all_of(weights, is_digit)) return Value::failure("weights must be digits");
  if (digits.empty()) return Value::none(Value::State::blank);
  // A bank file has one of these a row, so each weight takes its digits with no branch between.
  std::uint64_t total = 0;
  unsigned largest = 0;
  for (std::size_t first = 0; first < weights.size(); ++first) {
    std::uint64_t sum = 0;
    for (std::size_t i = first; i < digits.size(); i += weights.size()) {
      const unsigned digit = to_byte(digits[i]) - unsigned{'0'};
      largest = std::max(largest, digit);
      sum += digit;
    }
    total += sum * static_cast<unsigned>(weights[first] - '0');
  }
  return largest > 9 ? Value::failure(kNeedsDigits) : Value::of_integer(total);
}

Value tens_complement(const Value& sum) {
  if (!sum.known()) return sum;
  return Value::of_integer((10 - static_cast<std::uint64_t>(sum.number().units) % 10) % 10);
}

Value luhn_digit(In in) {
  const std::size_t size = in[0].text().size();
  return tens_complement(
      fold_digits(in[0].text(), [size](std::uint64_t total, std::size_t index, unsigned digit) {
        return total + ((size - index) % 2 == 1 ? digit * 2 % 10 + digit / 5 : digit);
      }));
}

/// ISO 7064 MOD 97-10, as an IBAN uses it: A is 10, B is 11, and so on.
Value mod97(In in) {
  std::string digits;
  for (const char c : in[0].text()) {
    digits += c >= 'A' && c <= 'Z' ? std::to_string(c - 'A' + 10) : std::string(1, c);
  }
  return fold_digits(digits, [](std::uint64_t total, std::size_t /*index*/, unsigned digit) {
    return (total * 10 + digit) % 97;
  });
}

}  // namespace

std::span<const Function> functions() {
  // clang-format off
  static const std::vector<Function> table{
    define("+", {kNumber, kNumber}, kNumber, [](In in) { return Value::of(in[0].number() + in[1].number()); }),
    define("+", {kText, kText}, kText, [](In in) { return in.scratch.keep(std::string(in[0].text()).append(in[1].text())); }),
    define("+", {kDate, kNumber}, kDate, [](In in) { return days_later(in[0], in[1].number()); }),
    define("-", {kNumber}, kNumber, [](In in) { return Value::of(-in[0].number()); }),
    define("-", {kNumber, kNumber}, kNumber, [](In in) { return Value::of(in[0].number() - in[1].number()); }),
    define("-", {kDate, kNumber}, kDate, [](In in) { return days_later(in[0], -in[1].number()); }),
    define("-", {kDate, kDate}, kNumber, [](In in) { return Value::of((in[0].number() - in[1].number()) / Decimal::of(kSecondsPerDay)); }),
    define("*", {kNumber, kNumber}, kNumber, [](In in) { return Value::of(in[0].number() * in[1].number()); }),
    define("/", {kNumber, kNumber}, kNumber, [](In in) { return divided(in, std::divides()); }),
    define("%", {kNumber, kNumber}, kNumber, [](In in) { return divided(in, std::modulus()); }),
    define("not", {kBoolean}, kBoolean, [](In in) { return Value::of_truth(!in[0].is_true()); }),

    define("abs", {kNumber}, kNumber, [](In in) { return Value::of(abs(in[0].number())); }),
    define("floor", {kNumber}, kNumber, [](In in) { return rounded(in[0], 0, Rounding::down); }),
    define("ceil", {kNumber}, kNumber, [](In in) { return rounded(in[0], 0, Rounding::up); }),
    define("round", {kNumber}, kNumber, [](In in) { return rounded(in[0], 0, Rounding::half_away_from_zero); }),
    define("round", {kNumber, kNumber}, kNumber, [](In in) { return to_places(in[0], in[1]); }),
    define("min", {kNumber, kNumber}, kNumber, [](In in) { return in[in[1].number() < in[0].number() ? 1 : 0]; }),
    define("max", {kNumber, kNumber}, kNumber, [](In in) { return in[in[1].number() > in[0].number() ? 1 : 0]; }),

    define("length", {kText}, kNumber, [](In in) { return Value::of_integer(count_characters(in[0].text())); }),
    define("upper", {kText}, kText, [](In in) { return in.scratch.keep(to_upper(in[0].text())); }),
    define("lower", {kText}, kText, [](In in) { return in.scratch.keep(to_lower(in[0].text())); }),
    define("trim", {kText}, kText, [](In in) { return Value::of_text(trim(in[0].text())); }),
    define("left", {kText, kNumber}, kText, [](In in) { return Value::of_text(first_characters(in[0].text(), clamped(in[1]))); }),
    define("right", {kText, kNumber}, kText, [](In in) { return right(in); }),
    define("part", {kText, kNumber, kNumber}, kText, [](In in) { return part(in); }),
    define("starts_with", {kText, kText}, kBoolean, [](In in) { return Value::of_truth(in[0].text().starts_with(in[1].text())); }),
    define("ends_with", {kText, kText}, kBoolean, [](In in) { return Value::of_truth(in[0].text().ends_with(in[1].text())); }),
    define("contains", {kText, kText}, kBoolean, [](In in) { return Value::of_truth(in[0].text().contains(in[1].text())); }),
    define("number", {kText}, kNumber, [](In in) { return number(in); }),
    define("date", {kText, kText}, kDate, [](In in) { return date(in); }),
    define("text", {kNumber}, kText, [](In in) { return in.scratch.keep(to_string(in[0], kNumber)); }),
    define("text", {kDate}, kText, [](In in) { return in.scratch.keep(to_string(in[0], kDate)); }),

    define("year", {kDate}, kNumber, [](In in) { return Value::of_integer(day_of(in[0]).year); }),
    define("month", {kDate}, kNumber, [](In in) { return Value::of_integer(day_of(in[0]).month); }),
    define("day", {kDate}, kNumber, [](In in) { return Value::of_integer(day_of(in[0]).day); }),

    define("weighted_sum", {kText, kText}, kNumber, [](In in) { return weighted_sum(in); }),
    define("check_digit", {kText, kText}, kNumber, [](In in) { return tens_complement(weighted_sum(in)); }),
    define("luhn_digit", {kText}, kNumber, [](In in) { return luhn_digit(in); }),
    define("mod97", {kText}, kNumber, [](In in) { return mod97(in); }),
  };
  // clang-format on
  return table;
}

}  // namespace flatproof::spec

// A set of dates is a union of boxes, each with a range for the year, the month and so on down. A
// box is easy to spell as a pattern, in whatever order the format has its parts.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "pattern/ranges.hpp"
#include "spec/expression.hpp"
#include "value/phrase.hpp"
#include "value/text.hpp"

namespace flatproof::logic {
namespace {

using Unit = DateFormat::Unit;
using Part = DateFormat::Part;

struct Between {
  int least;
  int most;
};

enum Slot : std::uint8_t { kYear, kMonth, kDay, kHour, kMinute, kSecond };

struct Box {
  std::array<Between, 6> slots{{{1, 9999}, {1, 12}, {1, 366}, {0, 23}, {0, 59}, {0, 59}}};
  bool leap_years_only = false;
};

/// What a format with no part for a slot reads there.
constexpr std::array<int, 6> kAbsent{2000, 1, 1, 0, 0, 0};
constexpr const char* kNothing = R"([^\s\S])";

std::optional<Slot> slot_of(Unit unit) {
  constexpr std::array kSlots{kYear, kYear, kMonth, kMonth, kDay, kDay, kHour, kMinute, kSecond};
  if (unit == Unit::literal || unit == Unit::fraction) return std::nullopt;
  return kSlots[static_cast<std::size_t>(unit) - 1];
}

std::string any_of(const Names& options) {
  return options.empty() ? kNothing : fmt::format("(?:{})", fmt::join(options, "|"));
}

/// The numbers of a range that can be written in exactly `width` digits.
std::string digits(Between range, int width) {
  int step = 1;
  for (int i = 1; i < width; ++i) step *= 10;
  range = {std::max(range.least, 0), std::min(range.most, step * 10 - 1)};
  if (range.least > range.most) return kNothing;
  const int first = range.least / step;
  const int last = range.most / step;
  if (range.least % step == 0 && range.most % step == step - 1)
    return fmt::format(R"([{}-{}]\d{{{}}})", first, last, width - 1);
  if (first == last)
    return std::to_string(first) + digits({range.least % step, range.most % step}, width - 1);
  return any_of({digits({range.least, (first + 1) * step - 1}, width),
                 digits({(first + 1) * step, last * step - 1}, width),
                 digits({last * step, range.most}, width)});
}

std::string month_names(Between range) {
  Names names;
  for (int month = range.least; month <= range.most; ++month) {
    std::string& name = names.emplace_back();
    for (const char c : kMonthNames.substr(std::size_t{4} * (month - 1), 3))
      name += fmt::format("[{}{}]", c, static_cast<char>(c - 'a' + 'A'));
  }
  return any_of(names);
}

std::string part_pattern(const Part& part, const Box& box) {
  if (part.unit == Unit::literal) return pattern::quoted({&part.literal, 1});
  if (part.unit == Unit::fraction) return R"(\d)";
  const Between range = box.slots[*slot_of(part.unit)];
  if (part.unit == Unit::month_name) return month_names(range);
  if (box.leap_years_only && slot_of(part.unit) == kYear) {
    const std::string fourth = "(?:0[48]|[2468][048]|[13579][26])";
    return part.unit == Unit::year ? any_of({R"(\d\d)" + fourth, fourth + "00"})
                                   : any_of({fourth, "00"});
  }
  if (part.unit == Unit::short_year) {
    return any_of({digits({std::max(range.least, 1969) - 1900, range.most - 1900}, 2),
                   digits({range.least - 2000, std::min(range.most, 2068) - 2000}, 2)});
  }
  return part.least == part.most ? digits(range, part.most)
                                 : any_of({digits(range, 1), digits(range, 2)});
}

bool has(const DateFormat& format, Unit unit) {
  return std::ranges::contains(format.parts(), unit, &Part::unit);
}

/// False where two parts give one figure, or where only greed says where a part ends.
bool is_regular(const DateFormat& format) {
  std::array<int, 6> uses{};
  const std::vector<Part>& parts = format.parts();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (const auto slot = slot_of(parts[i].unit); slot && ++uses[*slot] > 1) return false;
    if (parts[i].least == parts[i].most || i + 1 == parts.size()) continue;
    const Part& next = parts[i + 1];
    if (next.unit == Unit::literal ? is_digit(next.literal) : next.unit != Unit::month_name)
      return false;
  }
  return !has(format, Unit::day_of_year) || uses[kMonth] == 0;
}

std::string pattern_of(const DateFormat& format, const std::vector<Box>& boxes) {
  Names options;
  for (const Box& box : boxes) {
    std::string pattern;
    std::array<bool, 6> is_spelled{};
    for (const Part& part : format.parts()) {
      pattern += part_pattern(part, box);
      if (const auto slot = slot_of(part.unit)) is_spelled[*slot] = true;
    }
    bool holds_rest = true;
    for (std::size_t slot = 0; slot < kAbsent.size(); ++slot) {
      holds_rest &= is_spelled[slot] || (box.slots[slot].least <= kAbsent[slot] &&
                                         kAbsent[slot] <= box.slots[slot].most);
    }
    if (holds_rest) options.push_back(pattern);
  }
  return any_of(options);
}

std::string real_dates(const DateFormat& format) {
  std::vector<Box> boxes;
  const auto add = [&](Between months, Between days, bool leap_years_only = false) {
    Box& box = boxes.emplace_back(Box{.leap_years_only = leap_years_only});
    box.slots[kMonth] = months;
    box.slots[kDay] = days;
  };
  if (has(format, Unit::day_of_year)) {
    add({1, 1}, {1, 365});
    add({1, 1}, {366, 366}, true);
  } else {
    add({1, 12}, {1, 28});
    add({2, 2}, {29, 29}, true);
    add({3, 12}, {29, 30});
    for (const int month : {1, 3, 5, 7, 8, 10, 12}) add({month, month}, {29, 31});
  }
  return pattern_of(format, boxes);
}

}  // namespace

Claim is_date(Claims& claims, Variable text, const std::optional<DateFormat>& format) {
  const std::string name = "date " + (format ? format->pattern() : "");
  const auto make = [&]() -> std::optional<pattern::Automaton> {
    if (format && !is_regular(*format)) return std::nullopt;
    const std::string iso_tail =
        R"((?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)";
    return *claims.languages.matching(
        format ? real_dates(*format) : real_dates(DateFormat("YYYY-MM-DDTHH:MM")) + iso_tail);
  };
  return claims.in(text, claims.languages.named(name, make), name);
}

Claim date_compares(Claims& claims, Variable text, const DateFormat& format, unsigned outcomes,
                    Moment bound) {
  if (!is_regular(format)) {
    return claims.in(text, nullptr,
                     fmt::format("date {} {} {}", format.pattern(), outcomes, bound));
  }
  const CalendarDay day = calendar_day(bound);
  const bool counts_days = has(format, Unit::day_of_year);
  const std::array<unsigned, 6> figures{static_cast<unsigned>(day.year),
                                        counts_days ? 1 : day.month,
                                        counts_days ? day.day_of_year : day.day,
                                        day.second_of_day / 3600,
                                        day.second_of_day / 60 % 60,
                                        day.second_of_day % 60};
  std::vector<Box> boxes;
  Box same;
  for (std::size_t slot = 0; slot < figures.size(); ++slot) {
    const auto figure = static_cast<int>(figures[slot]);
    if ((outcomes & spec::Expression::kLess) != 0)
      boxes.emplace_back(same).slots[slot].most = figure - 1;
    if ((outcomes & spec::Expression::kGreater) != 0)
      boxes.emplace_back(same).slots[slot].least = figure + 1;
    same.slots[slot] = {figure, figure};
  }
  if ((outcomes & spec::Expression::kEqual) != 0) boxes.push_back(same);
  return claims.matches(text, pattern_of(format, boxes));
}

}  // namespace flatproof::logic

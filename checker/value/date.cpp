#include "value/date.hpp"

#include <algorithm>
#include <chrono>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof {
namespace {

namespace chrono = std::chrono;
using Unit = DateFormat::Unit;
using Part = DateFormat::Part;

struct Token {
  std::string_view spelling;
  Part part;
};

// Longest first, since the first that fits is taken.
constexpr std::array kTokens{
    Token{"YYYY", {Unit::year, 4, 4}},       Token{"CCYY", {Unit::year, 4, 4}},
    Token{"YY", {Unit::short_year, 2, 2}},   Token{"MMM", {Unit::month_name, 3, 3}},
    Token{"MON", {Unit::month_name, 3, 3}},  Token{"MM", {Unit::month, 2, 2}},
    Token{"MI", {Unit::minute, 2, 2}},       Token{"M", {Unit::month, 1, 2}},
    Token{"DDD", {Unit::day_of_year, 3, 3}}, Token{"DD", {Unit::day, 2, 2}},
    Token{"D", {Unit::day, 1, 2}},           Token{"HH", {Unit::hour, 2, 2}},
    Token{"H", {Unit::hour, 1, 2}},          Token{"SS", {Unit::second, 2, 2}},
    Token{"F", {Unit::fraction, 1, 1}},
};

/// The numbers of a date by unit, before anyone has asked whether they make a real one.
class Figures {
 public:
  Figures() { values_.fill(-1); }
  void set(Unit unit, int value) { values_[static_cast<std::size_t>(unit)] = value; }
  [[nodiscard]] int get(Unit unit, int absent = -1) const {
    const int value = values_[static_cast<std::size_t>(unit)];
    return value < 0 ? absent : value;
  }

 private:
  std::array<int, static_cast<std::size_t>(Unit::fraction) + 1> values_{};
};

/// Removes one part from the front of `text`, and returns its number; negative if it is not there.
int take_part(std::string_view& text, const Part& part) {
  if (text.size() < part.least) return -1;
  int value = 0;
  std::size_t size = part.least;
  if (part.unit == Unit::literal) {
    if (text.front() != part.literal) return -1;
  } else if (part.unit == Unit::month_name) {
    const std::size_t at = kMonthNames.find(to_lower(text.substr(0, 3)));
    if (at % 4 != 0) return -1;
    value = static_cast<int>(at / 4) + 1;
  } else {
    for (size = 0; size < part.most && size < text.size() && is_digit(text[size]); ++size) {
      value = value * 10 + (text[size] - '0');
    }
    if (size < part.least) return -1;
  }
  text.remove_prefix(size);
  return value;
}

std::optional<Figures> read_figures(std::string_view text, const std::vector<Part>& parts) {
  Figures figures;
  for (const Part& part : parts) {
    const int value = take_part(text, part);
    if (value < 0) return std::nullopt;
    figures.set(part.unit == Unit::month_name ? Unit::month : part.unit, value);
  }
  return text.empty() ? std::optional(figures) : std::nullopt;
}

std::optional<Moment> moment_of(const Figures& figures) {
  // POSIX's pivot for two digits. A format with no year gets a leap one, so 29 February passes.
  const int short_year = figures.get(Unit::short_year, 0);
  const chrono::year year(figures.get(Unit::year, short_year + (short_year < 69 ? 2000 : 1900)));
  const chrono::year_month_day date =
      year / figures.get(Unit::month, 1) / figures.get(Unit::day, 1);
  const int day_of_year = figures.get(Unit::day_of_year, 1);
  const int hour = figures.get(Unit::hour, 0);
  const int minute = figures.get(Unit::minute, 0);
  const int second = figures.get(Unit::second, 0);
  if (!date.ok() || year == chrono::year(0) || day_of_year < 1 ||
      day_of_year > (year.is_leap() ? 366 : 365) || hour > 23 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  const Moment days = chrono::sys_days(date).time_since_epoch().count() + day_of_year - 1;
  return ((days * 24 + hour) * 60 + minute) * 60 + second;
}

/// Seconds ahead of UTC, for an empty zone, `Z`, `+01`, `+0100` or `+01:00`.
std::optional<Moment> zone_offset(std::string_view zone) {
  if (zone.empty() || zone == "Z") return 0;
  if (zone.front() != '+' && zone.front() != '-') return std::nullopt;
  static const std::array formats{DateFormat("HH:MM"), DateFormat("HHMM"), DateFormat("HH")};
  for (const DateFormat& format : formats) {
    if (const auto moment = format.parse(zone.substr(1))) {
      return *moment % kSecondsPerDay * (zone.front() == '-' ? -1 : 1);
    }
  }
  return std::nullopt;
}

}  // namespace

DateFormat::DateFormat(std::string_view pattern) : pattern_(pattern) {
  const std::string upper = absl::AsciiStrToUpper(pattern_);
  Unit last = Unit::literal;
  for (std::string_view rest = upper; !rest.empty();) {
    const auto* token = std::ranges::find_if(
        kTokens, [&](const Token& each) { return rest.starts_with(each.spelling); });
    if (token == kTokens.end()) {
      if (absl::ascii_isalpha(to_byte(rest[0])) && rest[0] != 'T' && rest[0] != 'Z') {
        last = Unit::literal;
        break;
      }
      parts_.push_back({Unit::literal, 1, 1, rest[0]});
      rest.remove_prefix(1);
      continue;
    }
    Part part = token->part;
    if (part.unit == Unit::month && last == Unit::hour) part.unit = Unit::minute;
    if (part.unit != Unit::fraction && std::ranges::contains(parts_, part.unit, &Part::unit)) {
      last = Unit::literal;
      break;
    }
    last = part.unit;
    parts_.push_back(part);
    rest.remove_prefix(token->spelling.size());
  }
  if (last == Unit::literal) {
    throw Error(fmt::format("`{}` is not a date format", pattern),
                "build one from YYYY, YY, MM, M, MMM, DD, D, DDD, HH, H, MM, SS and F, "
                "as in \"DD/MM/YYYY\"");
  }
  shape_ = shape_of(parts_);
}

DateFormat::Shape DateFormat::shape_of(const std::vector<Part>& parts) {
  Shape shape;
  std::string zero;
  std::string headroom;
  int found = 0;
  for (const Part& part : parts) {
    if (part.least != part.most || part.unit == Unit::month_name || part.unit > Unit::day)
      return {};
    if (part.unit == Unit::year) shape.century_at = to_u32(zero.size());
    if (part.unit == Unit::month) shape.month_at = to_u32(zero.size());
    if (part.unit == Unit::day) shape.day_at = to_u32(zero.size());
    if (part.unit == Unit::month || part.unit == Unit::day) ++found;
    zero.append(part.most, part.unit == Unit::literal ? part.literal : '0');
    headroom.append(part.most, part.unit == Unit::literal ? '\x7F' : '\x76');
  }
  if (found != 2 || zero.size() > 16) return {};
  shape.size = to_u32(zero.size());
  shape.used = first_bytes(zero.size());
  zero.resize(16);
  headroom.resize(16);
  shape.zero = {load_word(zero.data()), load_word(&zero[8])};
  shape.headroom = {load_word(headroom.data()), load_word(&headroom[8])};
  return shape;
}

bool DateFormat::has_time() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return part.unit >= Unit::hour; });
}

std::optional<Moment> DateFormat::parse(std::string_view text) const {
  const auto figures = read_figures(text, parts_);
  return figures ? moment_of(*figures) : std::nullopt;
}

Moment DateFormat::parse_cell(const Cell& cell) const {
  if (shape_.century_at == kNoCentury || !surely_accepts(cell))
    return parse(cell.text()).value_or(kNoMoment);
  const chrono::year year(static_cast<int>(two_digits(cell, shape_.century_at) * 100 +
                                           two_digits(cell, shape_.century_at + 2)));
  const chrono::sys_days day = year / chrono::month(two_digits(cell, shape_.month_at)) /
                               chrono::day(two_digits(cell, shape_.day_at));
  return chrono::seconds(day.time_since_epoch()).count();
}

bool DateFormat::spells(std::string_view text) const {
  return read_figures(text, parts_).has_value();
}

std::optional<Moment> parse_iso_datetime(std::string_view text) {
  static const DateFormat to_minutes("YYYY-MM-DDTHH:MM");
  static const DateFormat to_seconds("YYYY-MM-DDTHH:MM:SS");
  const bool has_seconds = text.size() > 16 && text[16] == ':';
  const DateFormat& format = has_seconds ? to_seconds : to_minutes;
  const auto local = format.parse(text.substr(0, format.pattern().size()));
  if (!local) return std::nullopt;
  text.remove_prefix(format.pattern().size());
  if (has_seconds && text.size() > 1 && text[0] == '.' && is_digit(text[1])) {
    text.remove_prefix(std::min(text.find_first_not_of("0123456789", 1), text.size()));
  }
  const auto offset = zone_offset(text);
  return offset ? std::optional(*local - *offset) : std::nullopt;
}

std::size_t zone_start(std::string_view datetime) {
  return datetime.find_first_not_of("0123456789:.", std::string_view("YYYY-MM-DDT").size());
}

CalendarDay calendar_day(Moment moment) {
  const chrono::sys_seconds time{chrono::seconds(moment)};
  const auto midnight = chrono::floor<chrono::days>(time);
  const chrono::year_month_day date(midnight);
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day()),
          static_cast<unsigned>((midnight - chrono::sys_days(date.year() / 1 / 1)).count() + 1),
          static_cast<unsigned>((time - midnight).count())};
}

std::string DateFormat::spell(Moment moment) const {
  const CalendarDay date = calendar_day(moment);
  const auto year = static_cast<unsigned>(std::max(date.year, 0));
  const unsigned time = date.second_of_day;
  // By `Unit`.
  const std::array<unsigned, 11> figures{
      0,           year,           year % 100, date.month, 0, date.day, date.day_of_year,
      time / 3600, time / 60 % 60, time % 60,  0};
  std::string text;
  for (const Part& part : parts_) {
    if (part.unit == Unit::literal) {
      text += part.literal;
    } else if (part.unit == Unit::month_name) {
      text += to_upper(kMonthNames.substr(std::size_t{4} * (date.month - 1), 3));
    } else {
      const fmt::format_int digits(figures[static_cast<std::size_t>(part.unit)]);
      for (std::size_t size = digits.size(); size < part.least; ++size) text += '0';
      text.append(digits.data(), digits.size());
    }
  }
  return text;
}

std::string to_iso(Moment moment) {
  const CalendarDay date = calendar_day(moment);
  const unsigned time = date.second_of_day;
  std::string text = fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
  if (time != 0) text += fmt::format("T{:02}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60);
  return text;
}

}  // namespace flatproof

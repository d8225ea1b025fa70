#include "infer/types.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "infer/names.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::ColumnType;
using spec::Padding;
using Fields = std::span<const std::string_view>;

constexpr std::string_view kIdentifierWords =
    "id no num number code key ref reference zip postal postcode phone ssn sin tin ein account "
    "acct "
    "routing aba bsb iban card center centre";

std::vector<std::string_view> values_of(Fields fields) {
  std::vector<std::string_view> values;
  for (const std::string_view field : fields) {
    if (!is_blank(field)) values.push_back(trim(field));
  }
  return values;
}

/// How many fail the test; nothing if that is more than a few.
template <typename Test>
std::optional<std::size_t> misfits(Fields values, Test test) {
  std::size_t count = 0;
  for (const std::string_view value : values) {
    if (!test(value) && ++count > values.size() / 10) return std::nullopt;
  }
  return values.empty() ? std::nullopt : std::optional(count);
}

template <typename Test>
std::size_t count_of(Fields fields, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(fields, test));
}

bool is_zeros(std::string_view value) {
  return value.find_first_not_of('0') == std::string_view::npos;
}

bool is_zero_filled(std::string_view value) {
  if (value.starts_with('-') || value.starts_with('+')) value.remove_prefix(1);
  return value.size() > 1 && value[0] == '0' && is_digit(value[1]);
}

/// Of two formats that both fit, the second would give other dates.
void doubt_order(Column& column, Fields values) {
  for (const DateFormat& other : usual_date_formats()) {
    const auto fits = [&](std::string_view value) {
      return !column.date->parse(value) || parse_likely_date(value, other);
    };
    const bool is_same_order = std::ranges::equal(other.parts(), column.date->parts(), {},
                                                  &DateFormat::Part::unit, &DateFormat::Part::unit);
    if (is_same_order || !std::ranges::all_of(values, fits)) continue;
    return column.doubts.push_back(
        fmt::format("the order of day and month is ambiguous: every value fits both {} and {}",
                    column.date->pattern(), other.pattern()));
  }
}

/// `(1)` is more often a footnote, and `USD001` a code.
bool is_money(const NumberFormat& format, Fields values) {
  const bool has_symbol = to_lower(format.currency) == format.currency && !format.currency.empty();
  return has_symbol || std::ranges::any_of(values, [](std::string_view value) {
           return value.find_first_of(".,") != std::string_view::npos;
         });
}

/// The plainest first.
std::vector<NumberFormat> number_formats_for(Fields values) {
  std::vector<NumberFormat> formats;
  const auto add_marks = [&](NumberFormat format) {
    if (!format.is_for_show()) formats.emplace_back(format).whole = true;
    for (const char* marks : {".", ".,", ",", ",.", ", "}) {
      format.decimal_mark = marks[0];
      format.thousands_mark = marks[1];
      formats.push_back(format);
    }
  };
  for (const Sign sign : {Sign::leading, Sign::trailing}) add_marks({.sign = sign});
  formats.push_back({.whole = true, .sign = Sign::overpunch});
  if (NumberFormat shown = as_shown_in(values, {});
      shown.is_for_show() && is_money(shown, values)) {
    // `1.200 €` is more than a thousand.
    if (shown.currency == "€")
      formats.push_back(
          {.sign = shown.sign, .decimal_mark = ',', .thousands_mark = '.', .currency = "€"});
    add_marks(shown);
    shown.sign = Sign::trailing;
    if (shown.is_for_show()) add_marks(shown);
  }
  return formats;
}

/// How many filled fields have spaces before their value, and how many after.
std::pair<std::size_t, std::size_t> count_padded(Fields fields) {
  return {count_of(fields, [](auto field) { return !is_blank(field) && field.starts_with(' '); }),
          count_of(fields, [](auto field) { return !is_blank(field) && field.ends_with(' '); })};
}

Padding padding_of_numbers(Fields fields, Fields values) {
  const auto [before, after] = count_padded(fields);
  if (before + after == 0)
    return count_of(values, is_zero_filled) > 0 ? Padding::none : Padding::before;
  if (before > 0 && after > 0) return Padding::both;
  return before > 0 ? Padding::before : Padding::after;
}

/// As a number it would lose its zeros.
bool is_identifier(const Column& column, Fields values, bool is_fixed) {
  if (column.type != ColumnType::integer) return false;
  const std::size_t zero_filled = count_of(values, is_zero_filled);
  const bool has_one_length = count_of(values, [&](auto value) {
                                return value.size() == values[0].size();
                              }) == values.size();
  if (names_identifier(column.heading)) return true;
  if (column.number.sign != Sign::leading) return false;
  if (!is_fixed || (zero_filled > 0 && column.padding == Padding::after))
    return zero_filled > 0 || (has_one_length && values[0].size() >= 9);
  const bool is_padded_before =
      values[0].size() < column.span.width && column.padding != Padding::after;
  return has_one_length && zero_filled * 2 < values.size() && !is_padded_before;
}

/// Six digits often are.
bool is_date_by_chance(const Column& column, Fields values) {
  if (!column.date || column.date->pattern().size() >= 8 || !is_only_digits(*column.date) ||
      has_word(column.heading, "date dob day"))
    return false;
  std::set<unsigned> months;
  int earliest = 9999;
  for (const std::string_view value : values) {
    const std::optional<Moment> moment = column.date->parse(value);
    if (!moment) return true;
    months.insert(calendar_day(*moment).month);
    earliest = std::min(earliest, calendar_day(*moment).year);
  }
  return months.size() < 5 && (earliest < 2015 || !column.heading.empty());
}

}  // namespace

bool names_identifier(std::string_view heading) {
  const std::string name = snake_case(heading);
  const bool names_unit = has_word(name.substr(name.rfind('_') + 1),
                                   "dept department division company location site branch");
  return (has_word(heading, kIdentifierWords) || heading.ends_with('#') || names_unit) &&
         !has_word(heading, "of count total amount hash records");
}

const std::vector<DateFormat>& usual_date_formats() {
  static const std::vector<DateFormat> formats = [] {
    const Names days{"YYYY-MM-DD", "YYYYMMDD",    "MM/DD/YYYY",  "DD/MM/YYYY", "YYYY/MM/DD",
                     "DD.MM.YYYY", "MM-DD-YYYY",  "DD-MM-YYYY",  "YYYY.MM.DD", "MMDDYYYY",
                     "DDMMYYYY",   "M/D/YYYY",    "D/M/YYYY",    "D.M.YYYY",   "M-D-YYYY",
                     "D-M-YYYY",   "YYYY-M-D",    "DD-MMM-YYYY", "D-MMM-YYYY", "DD MMM YYYY",
                     "D MMM YYYY", "MMM D, YYYY", "DDMMMYYYY",   "MM/DD/YY",   "DD/MM/YY",
                     "DD.MM.YY",   "M/D/YY",      "D/M/YY",      "DD-MMM-YY",  "D-MMM-YY",
                     "YYMMDD",     "MMDDYY",      "DDMMYY"};
    std::vector<DateFormat> all;
    for (const char* whole : {"YYYY-MM-DDTHH:MM:SS", "YYYYMMDDHHMMSS"}) all.emplace_back(whole);
    for (const char* time : {" HH:MM:SS", " HH:MM", " H:MM:SS", " H:MM", ""}) {
      for (const std::string& day : days) {
        if (*time == '\0' || day.find_first_of("-/.") != std::string::npos)
          all.emplace_back(day + time);
      }
    }
    return all;
  }();
  return formats;
}

bool is_only_digits(const DateFormat& format) {
  return std::ranges::none_of(format.parts(), [](const DateFormat::Part& part) {
    return part.unit == DateFormat::Unit::literal || part.unit == DateFormat::Unit::month_name;
  });
}

std::optional<Moment> parse_likely_date(std::string_view text, const DateFormat& format) {
  const std::optional<Moment> moment = format.parse(text);
  if (!moment || !is_only_digits(format)) return moment;
  const int year = calendar_day(*moment).year;
  return (year >= 1920 && year <= 2060) || text == "99991231" ? moment : std::nullopt;
}

bool is_zero_date(std::string_view text, const DateFormat& format) {
  return !format.has_time() && text.size() == format.pattern().size() && is_zeros(text);
}

bool take_as_dates(Column& column, Fields fields) {
  std::vector<std::string_view> values = values_of(fields);
  const bool has_zeros =
      std::erase_if(values, [](auto value) { return value.size() == 8 && is_zeros(value); }) > 0;
  std::size_t fewest = SIZE_MAX;
  for (const DateFormat& format : usual_date_formats()) {
    const auto count =
        misfits(values, [&](auto value) { return parse_likely_date(value, format); });
    if (count && *count < fewest) {
      fewest = *count;
      column.date = format;
    }
  }
  if (fewest > 0 && misfits(values, parse_iso_datetime).value_or(SIZE_MAX) < fewest) {
    column.type = ColumnType::datetime;
    column.date.reset();
    return true;
  }
  if (fewest == SIZE_MAX) return false;
  column.type = column.date->has_time() ? ColumnType::datetime : ColumnType::date;
  column.has_zero_dates = has_zeros && is_zero_date("00000000", *column.date);
  doubt_order(column, values);
  return true;
}

bool take_as_numbers(Column& column, Fields fields) {
  const std::vector<std::string_view> values = values_of(fields);
  const auto misfits_of = [&](const NumberFormat& format) {
    return misfits(values, [&](auto value) { return parse_number(value, format).exact(); })
        .value_or(SIZE_MAX);
  };
  std::size_t fewest = SIZE_MAX;
  for (const NumberFormat& format : number_formats_for(values)) {
    // `1A` is more often a code than eleven.
    const bool is_doubtful =
        format.sign == Sign::overpunch &&
        count_of(values,
                 [](auto value) {
                   return value.size() > 3 &&
                          (value.ends_with('{') || value.ends_with('}') || value[0] == '0');
                 }) *
                2 <=
            values.size();
    if (const std::size_t count = fewest == 0 || is_doubtful ? fewest : misfits_of(format);
        count < fewest) {
      fewest = count;
      column.number = format;
    }
  }
  if (fewest == SIZE_MAX) return false;
  column.type = column.number.whole ? ColumnType::integer : ColumnType::decimal;
  column.padding = padding_of_numbers(fields, values);
  if (column.number.currency == "%")
    column.doubts.emplace_back("7.5% is read as 7.5, and not as 0.075");
  NumberFormat swapped = column.number;
  swapped.decimal_mark = std::exchange(swapped.thousands_mark, '\0');
  if (swapped.decimal_mark == ',' && misfits_of(swapped) == fewest)
    column.doubts.emplace_back("its comma may be a decimal mark, and not one for thousands");
  NumberFormat other = column.number;
  other.decimal_mark = other.decimal_mark == '.' ? ',' : '.';
  other.thousands_mark = other.decimal_mark == ',' ? '.' : '\0';
  if (!other.currency.empty() && other.currency != "%" && misfits_of(other) == fewest &&
      count_of(values, [](auto value) { return value.contains('.'); }) > 0)
    column.doubts.emplace_back("its point may be a decimal mark, or one for thousands");
  return true;
}

void drop_type(Column& column) {
  if (column.type == ColumnType::decimal) column.max_size = 0;
  column.type = ColumnType::text;
  column.is_digits = column.has_zero_dates = false;
  column.date.reset();
  column.number = {};
  if (column.padding != Padding::before) column.padding = Padding::after;
}

void find_type(Column& column, Fields fields, bool is_fixed) {
  constexpr std::size_t kFewestForRequired = 20;
  const std::vector<std::string_view> values = values_of(fields);
  column.required |= values.size() == fields.size() && values.size() >= kFewestForRequired;
  const auto is_word = [](std::string_view value) {
    return value.size() > 1 && parse_boolean(value);
  };
  if (misfits(values, is_word)) {
    column.type = ColumnType::boolean;
    return;
  }
  if (Column dated = column; take_as_dates(dated, fields) && !is_date_by_chance(dated, values)) {
    column = std::move(dated);
    return;
  }
  if (take_as_numbers(column, fields) && !is_identifier(column, values, is_fixed)) return;
  drop_type(column);
  const auto [before, after] = count_padded(fields);
  column.padding = before * 2 > values.size() && after == 0 ? Padding::before : Padding::after;
}

}  // namespace flatproof::infer

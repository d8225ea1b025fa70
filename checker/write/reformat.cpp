#include "write/reformat.hpp"

#include <algorithm>

#include "pattern/pattern.hpp"
#include "spec/conversion.hpp"
#include "value/text.hpp"
#include "write/row.hpp"

namespace flatproof::write {
namespace {

using spec::ColumnType;
using spec::Type;

/// Whether anyone would read the column's numbers rightly, with no layout to go by.
bool is_plain(const NumberFormat& format) {
  return format.implied_places == 0 &&
         (format.sign == Sign::leading || format.sign == Sign::none) &&
         (format.whole || format.decimal_mark == '.') && format.thousands_mark == '\0';
}

std::optional<Moment> moment_in(std::string_view text, const spec::Column& column) {
  return column.date ? column.date->parse(text) : parse_iso_datetime(text);
}

/// A moment has whole seconds only.
bool has_fraction(std::string_view text, const spec::Column& column) {
  static const pattern::Pattern fraction(R"(.*:\d\d[.,]\d*[1-9].*)");
  if (!column.date) return fraction.matches(text);
  const auto last =
      std::ranges::find(column.date->parts(), DateFormat::Unit::fraction, &DateFormat::Part::unit);
  return last != column.date->parts().end() &&
         !equal_ignoring_case(column.date->spell(*column.date->parse(text)), text);
}

}  // namespace

spec::Column plain(const spec::Column& column) {
  spec::Column made;
  if (column.type != ColumnType::date || column.date->has_time()) return made;
  made.type = ColumnType::date;
  made.date.emplace();
  const auto is_day = [](const DateFormat::Part& part) {
    return part.unit == DateFormat::Unit::day || part.unit == DateFormat::Unit::day_of_year;
  };
  return std::ranges::any_of(column.date->parts(), is_day) ? made : spec::Column();
}

Reformat::Reformat(spec::Column from, spec::Column to)
    : from_(std::move(from)), to_(std::move(to)) {
  const auto pattern_of = [](const spec::Column& column) {
    return column.date ? to_upper(column.date->pattern()) : "";
  };
  if (to_.is_number() || (to_.type == ColumnType::text && !is_plain(from_.number))) {
    way_ = Way::number;
    is_same_format_ = from_.number == to_.number ||
                      (from_.is_number() && is_plain(from_.number) && to_.number == NumberFormat());
  } else if (type_of(to_) == Type::date) {
    const bool is_known = from_.date || type_of(from_) == Type::date;
    if (!is_known || pattern_of(from_) != pattern_of(to_)) way_ = Way::date;
  } else if (to_.type == ColumnType::boolean && to_.span.width > 0) {
    way_ = Way::boolean;
  }
}

Misfit Reformat::apply(std::string_view text, std::string& out) const {
  if (way_ == Way::number) return apply_to_number(text, out);
  if (way_ == Way::date) return apply_to_date(text, out);
  out = text;
  if (const auto truth =
          way_ == Way::boolean && text.size() > to_.span.width ? parse_boolean(text) : std::nullopt)
    out = *truth ? "1" : "0";
  return Misfit::none;
}

Misfit Reformat::apply_to_number(std::string_view text, std::string& out) const {
  const std::size_t width = to_.span.width;
  const std::size_t zeros = to_.padding == spec::Padding::none ? width : 0;
  if (is_same_format_ && (width == 0 || (zeros <= text.size() && text.size() <= width))) {
    out = text;
    return Misfit::none;
  }

  Decimal number = parse_number(text, from_.number);
  if (!number.exact()) return Misfit::not_of_type;
  if (number.units < 0 && to_.number.sign == Sign::none) return Misfit::loses_sign;
  if (to_.truncates && to_.number.whole)
    number = round(number, to_.number.implied_places, Rounding::down);
  std::optional<std::string> spelled = spell_number(number, to_.number, zeros);
  // Places that do not fit can go if they are zeros.
  while (spelled && width > 0 && spelled->size() > width && !to_.number.whole && number.scale > 0 &&
         (to_.truncates || number.units % 10 == 0)) {
    number = round(number, number.scale - 1, Rounding::down);
    spelled = spell_number(number, to_.number, zeros);
  }
  if (!spelled) return Misfit::loses_digits;
  out = *spelled;
  return width > 0 && out.size() > width ? Misfit::too_wide : Misfit::none;
}

Misfit Reformat::apply_to_date(std::string_view text, std::string& out) const {
  static const DateFormat iso_date;
  static const DateFormat iso_datetime("YYYY-MM-DDTHH:MM:SS");
  std::optional<Moment> moment = moment_in(text, from_);
  if (from_.type == ColumnType::text && !from_.date) {
    if (moment_in(text, to_)) {
      out = text;
      return Misfit::none;
    }
    if (!moment) moment = iso_date.parse(text);
  }
  if (!moment) return Misfit::not_of_type;

  const DateFormat& format = to_.date ? *to_.date : iso_datetime;
  out = format.spell(*moment);
  const std::optional<Moment> back = format.parse(out);
  if (back == moment && (from_.type != ColumnType::datetime || !has_fraction(text, from_)))
    return Misfit::none;
  // A format may lack the time or the day, but a year that comes back as another is never meant.
  const bool is_short_year =
      std::ranges::count(format.parts(), DateFormat::Unit::short_year, &DateFormat::Part::unit) > 0;
  if (!back || (is_short_year && calendar_day(*back).year != calendar_day(*moment).year))
    return Misfit::loses_digits;
  return to_.truncates ? Misfit::none : Misfit::loses_time;
}

}  // namespace flatproof::write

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
using Unit = DateFormat::Unit;

/// Whether anyone would read the column's numbers rightly, with no layout to go by.
bool is_plain(const NumberFormat& format) {
  return format.implied_places == 0 && format.is_usual();
}

bool has(const DateFormat& format, Unit unit) {
  return std::ranges::contains(format.parts(), unit, &DateFormat::Part::unit);
}

bool has_day(const DateFormat& format) {
  return has(format, Unit::day) || has(format, Unit::day_of_year);
}

bool has_year(const DateFormat& format) {
  return has(format, Unit::year) || has(format, Unit::short_year);
}

Decimal cut(const Decimal& number, int places) {
  return round(number, places, number.units < 0 ? Rounding::up : Rounding::down);
}

/// For each character of the new spelling, its place in the old; or minus a literal. Empty unless
/// both are a year, a month and a day, in figures of fixed widths.
std::vector<int> shuffle_between(const DateFormat& from, const DateFormat& to) {
  const auto is_simple = [](const DateFormat& format) {
    return has(format, Unit::year) && has(format, Unit::month) && has(format, Unit::day) &&
           !format.has_time() && std::ranges::all_of(format.parts(), [](auto& part) {
             return part.least == part.most && part.literal >= 0 && part.unit != Unit::short_year &&
                    part.unit != Unit::month_name && part.unit != Unit::day_of_year;
           });
  };
  if (!is_simple(from) || !is_simple(to)) return {};
  std::vector<int> shuffle;
  for (const DateFormat::Part& part : to.parts()) {
    int place = 0;
    for (const auto* each = from.parts().data();
         part.unit != Unit::literal && each->unit != part.unit; ++each)
      place += each->least;
    for (int i = 0; i < part.least; ++i)
      shuffle.push_back(part.unit == Unit::literal ? -part.literal : place + i);
  }
  return shuffle;
}

std::optional<Moment> moment_in(std::string_view text, const spec::Column& column) {
  return column.date ? column.date->parse(text) : parse_iso_datetime(text);
}

/// A moment has whole seconds only.
bool has_fraction(std::string_view text, const spec::Column& column) {
  static const pattern::Pattern fraction(R"(.*:\d\d[.,]\d*[1-9].*)");
  if (!column.date) return fraction.matches(text);
  return has(*column.date, Unit::fraction) &&
         !equal_ignoring_case(column.date->spell(*column.date->parse(text)), text);
}

}  // namespace

spec::Column plain(const spec::Column& column) {
  spec::Column made;
  if (column.type != ColumnType::date || column.date->has_time()) return made;
  made.type = ColumnType::date;
  made.date.emplace();
  return has_day(*column.date) && has_year(*column.date) ? made : spec::Column();
}

Reformat::Reformat(spec::Column from, spec::Column to)
    : from_(std::move(from)), to_(std::move(to)) {
  const auto pattern_of = [](const spec::Column& column) {
    return column.date ? to_upper(column.date->pattern()) : "";
  };
  // Text is cut or filled with zeros at its ends, which would make a number another.
  const bool is_reshaped = to_.truncates || to_.padding == spec::Padding::none;
  if (to_.is_number() || (to_.type == ColumnType::text && from_.is_number() &&
                          (is_reshaped || !is_plain(from_.number)))) {
    way_ = Way::number;
    is_same_format_ = from_.number == to_.number ||
                      (from_.is_number() && is_plain(from_.number) && to_.number == NumberFormat());
  } else if (type_of(to_) == Type::date) {
    const bool is_known = from_.date || type_of(from_) == Type::date;
    if (!is_known || pattern_of(from_) != pattern_of(to_)) way_ = Way::date;
    if (!from_.date) return;
    const bool lacks_day = !has_day(*from_.date) && (!to_.date || has_day(*to_.date));
    const bool lacks_year = !has_year(*from_.date) && (!to_.date || has_year(*to_.date));
    if (lacks_day || lacks_year) way_ = Way::none;
    if (to_.date) shuffle_ = shuffle_between(*from_.date, *to_.date);
  } else if (to_.type == ColumnType::boolean && to_.span.width > 0) {
    way_ = Way::boolean;
  }
}

Misfit Reformat::apply(std::string_view text, std::string& out) const {
  if (way_ == Way::number) return apply_to_number(text, out);
  if (way_ == Way::date) return shuffle_date(text, out) ? Misfit::none : apply_to_date(text, out);
  if (way_ == Way::none) return Misfit::lacks_part;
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
  if (to_.truncates && to_.number.whole) number = cut(number, to_.number.implied_places);
  std::optional<std::string> spelled = spell_number(number, to_.number, zeros);
  // Places that do not fit can go if they are zeros.
  while (spelled && width > 0 && spelled->size() > width && !to_.number.whole && number.scale > 0 &&
         (to_.truncates || number.units % 10 == 0)) {
    number = cut(number, number.scale - 1);
    spelled = spell_number(number, to_.number, zeros);
  }
  if (!spelled) return Misfit::loses_digits;
  out = *spelled;
  return width > 0 && out.size() > width ? Misfit::too_wide : Misfit::none;
}

/// Nearly every date needs only its figures moved.
bool Reformat::shuffle_date(std::string_view text, std::string& out) const {
  std::array<char, kPadding> padded{};
  if (shuffle_.empty() || !from_.date->surely_accepts(
                              {padded.data(), to_u32(text.copy(padded.data(), padded.size())), 0}))
    return false;
  out.resize(shuffle_.size());
  for (std::size_t i = 0; i < shuffle_.size(); ++i)
    out[i] = shuffle_[i] < 0 ? static_cast<char>(-shuffle_[i]) : padded[shuffle_[i]];
  return true;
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
  if (!to_.date && from_.date && from_.date->is_in_utc()) out += 'Z';
  if (back == moment && !has_fraction(text, from_)) return Misfit::none;
  // A format may lack the time or the day, but a year that comes back as another is never meant.
  if (!back ||
      (has(format, Unit::short_year) && calendar_day(*back).year != calendar_day(*moment).year))
    return Misfit::loses_digits;
  return to_.truncates ? Misfit::none : Misfit::loses_time;
}

}  // namespace flatproof::write

#include "spec/conversion.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "pattern/pattern.hpp"
#include "value/references.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

Converted misfit(const Target& target, bool is_of_type = true) {
  return {.problem = Message("is not {}", describe(target)), .is_of_type = is_of_type};
}

Converted from_number(const Decimal& number, const Target& target) {
  if (!target.holds(number)) return misfit(target, number.state != Decimal::State::unknown);
  return {to_string(to_u32(number.scale) > target.places ? shortest(number) : number)};
}

Converted from_moment(Moment moment, const Target& target, std::string_view ending = {}) {
  static const DateFormat to_seconds("YYYY-MM-DDTHH:MM:SS");
  const CalendarDay day = calendar_day(moment);
  if (day.year < 1 || day.year > 9999 ||
      (target.kind == Target::Kind::date && day.second_of_day != 0))
    return misfit(target);
  return {target.kind == Target::Kind::date ? to_iso(moment)
                                            : to_seconds.spell(moment).append(ending)};
}

/// A time with a zone goes as UTC, since XML has fewer spellings of zones than ISO 8601 does.
Converted from_iso_datetime(std::string_view text, const Target& target) {
  const auto moment = parse_iso_datetime(text);
  if (!moment) return misfit(target, false);
  const std::size_t zone = zone_start(text);
  const std::string_view local = text.substr(0, zone);
  const std::string fraction(local.substr(std::min(local.find('.'), local.size())));
  return from_moment(*moment, target, zone == std::string_view::npos ? fraction : fraction + "Z");
}

Converted from_date(std::string_view text, const std::optional<DateFormat>& format,
                    const Target& target) {
  if (!format && target.kind == Target::Kind::datetime) return from_iso_datetime(text, target);
  static const DateFormat iso;
  const auto moment = (format ? *format : iso).parse(text);
  if (!moment) return misfit(target, false);
  return from_moment(*moment, target, format && format->is_in_utc() ? "Z" : "");
}

Converted from_text(std::string_view text, const Target& target) {
  if (!target.text_pattern().matches(text)) {
    return target.kind == Target::Kind::text
               ? Converted{.problem = Message("has a character that XML lacks")}
               : misfit(target);
  }
  const bool is_listed = target.allowed.empty() || std::ranges::contains(target.allowed, text);
  if (!is_listed || (target.max_size && count_characters(text) > *target.max_size))
    return misfit(target);
  return {std::string(text)};
}

Converted from_references(std::string_view text, const Conversion& conversion) {
  const References references = references_in(text);
  if (!references)
    return {.problem = Message("is not a list of references, such as Type=ID; Type=ID")};
  if (references->empty() && conversion.needs_entry)
    return {.problem = Message("lists no reference")};
  for (const Reference& entry : *references) {
    const Datum type(entry.type, conversion.value.sensitive);
    if (std::ranges::none_of(conversion.id_types,
                             [&](auto& each) { return equal_ignoring_case(each, entry.type); })) {
      return {.problem = Message("has the ID type `{}`, which is not {}", type,
                                 listed(conversion.id_types, "or"))};
    }
    if (is_blank(entry.id)) return {.problem = Message("has no ID for `{}`", type)};
    if (Converted id = from_text(entry.id, conversion.target); !id.problem.empty()) return id;
  }
  return {std::string(text)};
}

Converted from_spelling(std::string_view text, const NumberFormat& number,
                        const std::optional<DateFormat>& date, const Target& target) {
  if (target.takes_text()) return from_text(text, target);
  if (target.kind == Target::Kind::decimal) return from_number(parse_number(text, number), target);
  if (target.kind != Target::Kind::boolean) return from_date(text, date, target);
  const auto truth = parse_boolean(text);
  return truth ? Converted{*truth ? "true" : "false"} : misfit(target, false);
}

Converted unworkable(const Value& value) {
  return {.problem =
              value.failed() ? Message("cannot be worked out: {}", value.text()) : Message()};
}

}  // namespace

const pattern::Pattern& Target::text_pattern() const {
  static const pattern::Pattern characters(
      R"([\t\n\r -\x{D7FF}\x{E000}-\x{FFFD}\x{10000}-\x{10FFFF}]*)");
  static const pattern::Pattern time(
      R"(([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-](0\d|1[0-3]):[0-5]\d|[+-]14:00)?)");
  static const pattern::Pattern base64(
      "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?");
  if (kind == Target::Kind::time) return time;
  return kind == Target::Kind::binary ? base64 : characters;
}

bool Target::holds(const Decimal& number) const {
  if (!number.exact() || (least && number < *least)) return false;
  constexpr std::uint32_t kDigitsOf64Bits = 19;
  // Dividing 128 bits is slow, and amounts hardly ever need it.
  if (digits >= kDigitsOf64Bits && to_u32(number.scale) <= std::min(places, digits) &&
      number.units == static_cast<std::int64_t>(number.units))
    return true;
  const Decimal brief = shortest(number);
  Int128 rest = brief.units;
  for (std::uint32_t i = 0; i < digits && rest != 0; ++i) rest /= 10;
  return rest == 0 && to_u32(brief.scale) <= std::min(places, digits);
}

std::string describe(const Target& target) {
  constexpr std::array kNouns{"text",      "true or false",           "a date", "a date and time",
                              "a decimal", "a time such as 09:30:00", "base64"};
  if (!target.allowed.empty()) return listed(target.allowed, "or");
  std::string text =
      target.places == 0 ? "a whole number" : kNouns[std::to_underlying(target.kind)];
  if (target.max_size) text += " of at most " + counted(*target.max_size, "character");
  if (target.digits < Target::kAnyDigits) text += " of at most " + counted(target.digits, "digit");
  if (target.places > 0 && target.places < target.digits)
    text += fmt::format(", with at most {}", counted(target.places, "place"));
  return target.least ? fmt::format("{}, from {} up", text, to_string(*target.least)) : text;
}

std::optional<ColumnId> Conversion::column() const {
  return value.op == Expression::Op::column ? sole_column() : std::nullopt;
}

std::optional<ColumnId> Conversion::sole_column() const {
  const Expression* input = sole_input(value);
  const bool is_own =
      input != nullptr && input->op == Expression::Op::column && input->column.reach == Reach::own;
  return is_own ? std::optional(input->column.column) : std::nullopt;
}

Converted convert(const Conversion& conversion, const Scope& row, Scratch& scratch) {
  const Target& target = conversion.target;
  if (conversion.when) {
    const Value applies = evaluate(*conversion.when, row, scratch);
    if (!applies.is_true()) return unworkable(applies);
  }
  const Expression& source = conversion.value;
  const Value value = evaluate(source, row, scratch);
  if (!value.known() || (source.type == Type::text && is_blank(value.text())))
    return unworkable(value);
  if (!conversion.id_types.empty()) return from_references(value.text(), conversion);

  if (source.op == Expression::Op::column && !target.takes_text()) {
    const Field field = row.field(source.column);
    if (target.kind == Target::Kind::decimal && field.text.size() > kLongestNumber)
      return misfit(
          target, parse_number(field.text, field.column->number).state != Decimal::State::unknown);
    return from_spelling(field.text, field.column->number,
                         conversion.date ? conversion.date : field.column->date, target);
  }
  if (source.type == Type::date && !target.takes_text())
    return from_moment(static_cast<Moment>(value.number().units), target,
                       is_in_utc(source, row) ? "Z" : "");
  return from_spelling(to_string(value, source.type), {}, {}, target);
}

bool can_convert(Type type, const Target& target) {
  if (type == Type::text || target.kind == Target::Kind::text) return true;
  if (type == Type::date)
    return target.kind == Target::Kind::date || target.kind == Target::Kind::datetime;
  return target.kind == (type == Type::number ? Target::Kind::decimal : Target::Kind::boolean);
}

Decimal shortest(Decimal number) {
  for (; number.scale > 0 && number.units % 10 == 0; --number.scale) number.units /= 10;
  return number;
}

}  // namespace flatproof::spec

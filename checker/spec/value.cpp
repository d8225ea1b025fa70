#include "spec/value.hpp"

namespace flatproof::spec {

Value value_of(const Field& field, Type type) {
  constexpr auto kUnknown = Value::State::unknown;
  if (!field.readable) return Value::none(kUnknown);
  if (is_blank(field.text)) return Value::blank(type);
  if (type == Type::text) return Value::of_text(field.text);
  if (type == Type::number) return Value::of(parse_number(field.text, field.column->number));
  if (type == Type::boolean) {
    const auto truth = parse_boolean(field.text);
    return truth ? Value::of_truth(*truth) : Value::none(kUnknown);
  }
  const auto& format = field.column->date;
  const auto moment = format ? format->parse(field.text) : parse_iso_datetime(field.text);
  return moment ? Value::of_integer(*moment) : Value::none(kUnknown);
}

std::string to_string(const Value& value, Type type) {
  if (!value.known()) return {};
  if (type == Type::text) return std::string(value.text());
  if (type == Type::boolean) return value.is_true() ? "true" : "false";
  return type == Type::date ? to_iso(static_cast<Moment>(value.number().units))
                            : to_string(value.number());
}

}  // namespace flatproof::spec

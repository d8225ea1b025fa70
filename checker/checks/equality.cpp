#include "checks/equality.hpp"

#include "spec/typing.hpp"

namespace flatproof::checks {

Equality::Equality(const Binding& binding)
    : stated_(column_as(binding.rule.expected->type, binding.ref(), binding.column())),
      expected_(*binding.rule.expected),
      source_(binding.rule.parameter ? binding.rule.parameter->text() : "") {
  using spec::operation;
  // A comparison with a blank is itself blank, and passes; but blank text is just empty text.
  const bool is_text = stated_.type == spec::Type::text;
  spec::Expression equal = operation("=", {stated_, expected_});
  if (is_text && binding.rule.may_be_blank) {
    equal = operation("or", {std::move(equal), operation("blank", {stated_})});
  } else if (!is_text && !binding.rule.may_be_blank) {
    equal = operation("coalesce", {std::move(equal), operation("blank", {expected_})});
  }
  require(std::move(equal));
}

Wording Equality::describe(const Scope& row) const {
  spec::Scratch scratch;
  const spec::Field field = row.field(stated_.column);
  const std::string& name = field.column->name;
  const spec::Value stated = evaluate(stated_, row, scratch);
  const spec::Value expected = evaluate(expected_, row, scratch);
  if (stated.failed() || expected.failed()) {
    return {
        Message("{} cannot be checked: {}", name, (stated.failed() ? stated : expected).text())};
  }

  const auto shown = [&](const spec::Value& value, bool sensitive) {
    const std::string text = to_string(value, stated_.type);
    return text.empty() ? Message("blank") : Message("`{}`", Datum(text, sensitive));
  };
  const Message found = shown(stated, stated_.sensitive);
  const Message wanted = shown(expected, stated_.sensitive || expected_.sensitive);
  const Message help =
      !stated.known() ? Message("if it may be left blank, set may_be_blank = true") : Message();
  if (source_.empty()) return {Message("{} is {}; it must be {}", name, found, wanted), help};
  return {Message("{} is {}, but {} is {}", name, found, source_, wanted), help};
}

}  // namespace flatproof::checks

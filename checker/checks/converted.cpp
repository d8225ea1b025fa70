#include "checks/converted.hpp"

#include <fmt/format.h>

namespace flatproof::checks {

ConvertedTest::ConvertedTest(const Binding& binding) : conversion_(*binding.rule.conversion) {}

void ConvertedTest::find_failures(Rows& rows, RowList& failures) const {
  spec::Scratch scratch;
  for (const std::uint32_t row : rows.all()) {
    if (objects_to(convert(conversion_, rows.scope(row), scratch))) failures.push_back(row);
    scratch.forget_text();
  }
}

logic::Claim ConvertedTest::claim(logic::Meaning& row) const {
  const std::string name =
      fmt::format("{} as {} suits {}", row.name_of(conversion_.value),
                  conversion_.date ? conversion_.date->pattern() : "", fmt::join(demand(), "\xFF"));
  const auto column = conversion_.column();
  return column ? row.unless_blank(*column, row.claims().in(row.variable(*column), nullptr, name))
                : row.claims().unknown(name);
}

Message ConvertedTest::subject(const Scope& row) const {
  const spec::Expression& source = conversion_.value;
  if (source.op == spec::Expression::Op::column) {
    const spec::Field field = row.field(source.column);
    return Message("{} `{}`", field.column->name, field.datum());
  }
  spec::Scratch scratch;
  const spec::Value value = evaluate(source, row, scratch);
  return value.known()
             ? Message("the value `{}`", Datum(to_string(value, source.type), source.sensitive))
             : Message("the value");
}

}  // namespace flatproof::checks

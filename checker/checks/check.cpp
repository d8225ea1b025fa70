#include "checks/check.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "checks/registry.hpp"
#include "logic/conditions.hpp"

namespace flatproof::checks {

RowList Rows::blank_among(std::span<const std::uint32_t> rows, ColumnId column) {
  RowList blank;
  const auto cells = filled(column);
  if (cells.size() == all().size()) return blank;
  auto cell = cells.begin();
  for (const std::uint32_t row : rows) {
    while (cell != cells.end() && cell->row < row) ++cell;
    if (cell == cells.end() || cell->row != row) blank.push_back(row);
  }
  return blank;
}

bool Sample::is_explained_by(const std::function<bool(std::string_view)>& kind) const {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(failing, kind));
  return count >= 2 && count * 4 >= failing.size() * 3;
}

void ConditionTest::find_failures(Rows& rows, RowList& failures) const {
  const spec::Values verdicts = rows.evaluate(condition_);
  const auto all = rows.all();
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (verdicts[i].objects()) failures.push_back(all[i]);
  }
}

logic::Claim ConditionTest::claim(logic::Meaning& row) const { return passes(row, condition_); }

Message figure(const Decimal& number, bool sensitive) {
  if (sensitive) return Message("(hidden)");
  return number.exact() ? Message("{}", Datum(to_string(number), false))
                        : Message("over 38 digits");
}

const spec::Node& Binding::parameter() const {
  if (!rule.parameter) {
    const Check& check = check_for(rule);
    rule.check.fail(fmt::format("{} needs a `parameter`", check.code.name),
                    fmt::format("for example, parameter = {}", check.parameter));
  }
  return *rule.parameter;
}

}  // namespace flatproof::checks

#include "generate/wishes.hpp"

#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "pattern/ranges.hpp"
#include "read/plain_reader.hpp"

namespace flatproof::generate {
namespace {

using logic::Claim;
using spec::ColumnId;
using spec::Expression;
using spec::TableId;

/// Whether any expression of the plan reads the column as a number.
bool is_computed_with(const plan::Plan& plan, TableId table, ColumnId column, spec::Reach reach) {
  bool found = false;
  for (const plan::Rule& rule : plan.rules) {
    for_each_node_of(rule, [&](const Expression& node) {
      found |= node.op == Expression::Op::column && node.type == spec::Type::number &&
               node.column.column == column && node.column.reach == reach &&
               plan.spec.shares_rows(node.column.table, table);
    });
  }
  return found;
}

/// Small enough that nothing computed from it overflows.
void add_wishes_for_number(const plan::Plan& plan, plan::TableLogic& logic, ColumnId id,
                           const AmountLimits& limits, std::vector<Claim>& wishes) {
  logic::Claims& claims = logic.row.claims();
  const spec::Table& table = logic.table();
  const spec::Column& column = table.columns[id];
  const logic::Variable text = logic.row.variable(id);
  if (column.is_number() || is_computed_with(plan, logic.row.table(), id, spec::Reach::own)) {
    constexpr std::uint32_t kLongestNumber = 18;
    wishes.push_back(
        claims.length(text, {0, std::max(kLongestNumber, std::min(column.span.width, 30U))}));
    wishes.push_back(claims.negation(
        logic.row.matches(id, fmt::format(R"(.*[{}]\d{{7}}.*)", column.number.decimal_mark))));
  }
  if (const auto limit = limits.find({table.base, id}); limit != limits.end()) {
    wishes.push_back(
        claims.all({number_compares(claims, text, column.number,
                                    Expression::kLess | Expression::kEqual, limit->second),
                    number_compares(claims, text, column.number,
                                    Expression::kGreater | Expression::kEqual, -limit->second)}));
    if (!column.number.whole)
      wishes.push_back(claims.negation(
          logic.row.matches(id, fmt::format(R"(.*[{}]\d{{3}}.*)", column.number.decimal_mark))));
  }
  // A number that must go on rising has to start low.
  if (is_computed_with(plan, logic.row.table(), id, spec::Reach::previous)) {
    wishes.push_back(logic.row.matches(id, R"(0*\d{1,2})"));
  }
}

}  // namespace

std::vector<Claim> wishes_for(const plan::Plan& plan, plan::TableLogic& logic, spec::ColumnId id,
                              Claim rules, Samplers& samplers, const AmountLimits& limits) {
  logic::Claims& claims = logic.row.claims();
  const spec::Table& table = logic.table();
  const spec::Column& column = table.columns[id];
  const logic::Variable text = logic.row.variable(id);
  const spec::Framing& framing = plan.spec.layouts[table.layout].framing;

  std::vector<Claim> wishes{logic.row.matches(id, samplers.repertoire())};
  if (framing.encoding != "utf-8" &&
      is_impossible(claims, {wishes[0], logic.row.filled(id), rules})) {
    wishes = {logic.row.matches(id, samplers.all_that_can_be_encoded())};
    for (const std::uint32_t bytes_each : {2, 4}) {
      if (framing.units == spec::Units::bytes)
        wishes.push_back(claims.length(text, {0, column.span.width / bytes_each}));
    }
  }
  // What the solver cannot see into is better not relied on.
  for (const logic::Variable variable : rules->variables) {
    if (variable == text) continue;
    const Claim is_false = claims.length(variable, {0, 0});
    wishes.insert(wishes.end(), {is_false, claims.any({is_false, claims.likely_when(variable)})});
  }
  if (column.span.width > 0)
    wishes.push_back(claims.length(text, {0, column.span.width / read::units_of("0", framing)}));
  if (!table.field_counts.empty() && table.field_counts[id])
    wishes.push_back(logic.row.matches(id, R"(\d+)"));
  add_wishes_for_number(plan, logic, id, limits, wishes);
  if (is_control(plan.spec, table)) {
    // Readers rightly take headers and trailers for lines that start with their marker.
    wishes.push_back(logic.row.matches(id, ".*"));
    const Names marker = absl::StrSplit(table.starts_with, framing.separator);
    if (column.span.width == 0 && id + 1 == marker.size() && logic.by_column[id].empty() &&
        !marker[id].empty())
      wishes.push_back(logic.row.matches(id, pattern::quoted(marker[id])));
  }
  return wishes;
}

}  // namespace flatproof::generate

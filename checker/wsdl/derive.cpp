#include "wsdl/derive.hpp"

#include <fmt/core.h>

#include "spec/parse_expression.hpp"
#include "wsdl/derived_rules.hpp"

namespace flatproof::wsdl {

using spec::Node;
using spec::TableId;

Node list_of(const Names& texts) {
  Node list{.kind = Node::Kind::list};
  for (const std::string& text : texts) list.items.push_back(Node::of_text(text));
  return list;
}

Node whole_number(std::uint32_t number) {
  return {.kind = Node::Kind::integer, .scalar = std::to_string(number)};
}

Node table_of(std::initializer_list<std::pair<const char*, Node>> entries) {
  Node table;
  for (const auto& [key, value] : entries) table.items.emplace_back(value).key = key;
  return table;
}

void DerivedRules::add(const Part& part, TableId table, const Demand& demand, std::string reason) {
  const std::string sameness =
      fmt::format("{} {} {} {} {} {}", table, demand.check, demand.column, demand.when,
                  demand.parameter ? spelled(*demand.parameter) : "",
                  demand.conversion ? describe(demand.conversion->target) : "");
  const bool is_plain =
      !demand.conversion || (demand.conversion->column() && demand.conversion->id_types.empty());
  if (is_plain && !said_.insert(sameness).second) return;
  spec::Rule& rule = rules_.emplace_back();
  rule.id = "workday." + part.element->name;
  rule.place = part.place;
  rule.table = table;
  if (!demand.column.empty()) rule.columns = {Node::of_text(demand.column, part.place)};
  rule.check = Node::of_text(demand.check, part.place);
  rule.parameter = demand.parameter;
  if (rule.parameter) rule.parameter->place = part.place;
  if (!demand.when.empty())
    rule.when =
        parse_expression(Node::of_text(demand.when, part.place), spec::Type::boolean, spec_, table);
  rule.when_source = demand.when;
  rule.conversion = demand.conversion;
  // The condition of an ASSERT says little to whoever did not write it.
  if (std::string_view(demand.check) == "ASSERT") rule.message = reason;
  rule.reason = std::move(reason);
}

std::vector<spec::Rule> derive_rules(const spec::Spec& spec, const Mapping& mapping,
                                     const IdColumn& id_column) {
  DerivedRules rules(spec);
  add_presence_rules(spec, mapping, rules);
  add_value_rules(spec, mapping, id_column, rules);
  return rules.take();
}

}  // namespace flatproof::wsdl

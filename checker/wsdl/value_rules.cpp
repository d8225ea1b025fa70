#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "checks/listed_values.hpp"
#include "value/text.hpp"
#include "wsdl/derived_rules.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using Kind = spec::Target::Kind;

class Values {
 public:
  Values(const spec::Spec& spec, const Mapping& mapping, const IdColumn& id_column,
         DerivedRules& rules)
      : spec_(spec), mapping_(mapping), id_column_(id_column), rules_(rules) {}

  void run() {
    for_each_part(mapping_.request, [&](const Part& part, const std::string& /*path*/) {
      if (part.source) add_rules(part, *part.source, part.id_type);
      if (part.parent_id) add_rules(part, *part.parent_id, part.parent_type);
    });
    if (const Part* id = mapping_.id_part()) add_id_rule(*id);
  }

 private:
  void add_rules(const Part& part, SourceId id, const std::string& id_type) {
    const Source& source = mapping_.sources[id];
    const spec::Conversion& conversion = *source.conversion;
    const spec::Target& target = conversion.target;
    const std::string column = rules_.column_of(source);
    const std::string reason = fmt::format("{} takes {}", part.element->name, describe(target));
    const auto demand = [&](const char* check, Node parameter) {
      rules_.add(part, source.table, {check, column, std::move(parameter), source.when_source},
                 reason);
    };
    spec::Conversion rest = conversion;
    const bool is_text = !column.empty() && conversion.value.type == spec::Type::text;
    if (is_text && target.takes_text()) {
      if (const auto size = std::exchange(rest.target.max_size, std::nullopt))
        demand("MAX_SIZE", whole_number(*size));
      if (!target.allowed.empty())
        demand("IN_LIST", list_of(std::exchange(rest.target.allowed, {})));
    } else if (is_text && conversion.date) {
      demand("DATE", Node::of_text(conversion.date->pattern()));
    } else if (!column.empty()) {
      constexpr std::array kOfTargets{"", "boolean", "date", "datetime", "decimal"};
      constexpr std::array kOfColumns{"", "integer", "decimal", "date", "datetime", "boolean"};
      const spec::ColumnType own = spec_.table(source.table).column(*conversion.column()).type;
      demand("TYPE", Node::of_text(is_text ? kOfTargets[std::to_underlying(target.kind)]
                                           : kOfColumns[static_cast<std::size_t>(own)]));
    }
    if (!source.constant && (column.empty() || conversion.when || can_fail(rest, is_text)))
      rules_.add(part, source.table,
                 {"BUILD",
                  rules_.label_of(source),
                  {},
                  source.when_source,
                  std::make_shared<const spec::Conversion>(std::move(rest))},
                 "it is sent as " + part.element->name);
    for (const spec::Extract& extract : spec_.extracts) add_lookup(part, source, id_type, extract);
  }

  /// Whether a column's value that is of the right type can still fail to convert.
  static bool can_fail(const spec::Conversion& conversion, bool is_text) {
    const spec::Target& target = conversion.target;
    if (target.takes_text()) return is_text || target.max_size || !target.allowed.empty();
    return target.kind == Kind::decimal || target.kind == Kind::datetime ||
           (conversion.date && conversion.date->has_time());
  }

  [[nodiscard]] bool is_looked_up(const Source& source, const char* check,
                                  const spec::Extract& extract) const {
    return std::ranges::any_of(spec_.rules, [&](const spec::Rule& rule) {
      if (!equal_ignoring_case(rule.check.scalar, check) || rule.severity != Severity::error ||
          rule.when || !rule.parameter || !spec_.shares_rows(rule.table, source.table))
        return false;
      const Node parameter = spec::structured(*rule.parameter);
      const Node* type = parameter.find("id_type");
      return std::ranges::any_of(rule.columns,
                                 [&](const Node& each) {
                                   return equal_ignoring_case(each.scalar,
                                                              rules_.column_of(source));
                                 }) &&
             &checks::extract_named(spec_, parameter) == &extract &&
             equal_ignoring_case(parameter.get("column").name(), id_column_(extract).name()) &&
             (type == nullptr || equal_ignoring_case(type->name(), extract.id_type));
    });
  }

  void add_lookup(const Part& part, const Source& source, const std::string& id_type,
                  const spec::Extract& extract) {
    const spec::Conversion& conversion = *source.conversion;
    const auto is_listed = [&](const std::string& type) {
      return !type.empty() && equal_ignoring_case(type, extract.id_type);
    };
    const bool is_list = std::ranges::any_of(conversion.id_types, is_listed);
    if (!is_list && !is_listed(id_type)) return;
    const std::string column = rules_.column_of(source);
    const bool is_text = !column.empty() && conversion.value.type == spec::Type::text;
    const char* check = is_list ? "LOOKUP_LIST" : "LOOKUP";
    if (is_text && is_looked_up(source, check, extract)) return;
    Node parameter =
        table_of({{"view", Node::of_text(extract.name)}, {"column", id_column_(extract)}});
    if (is_list) parameter.set(table_of({{"id_type", Node::of_text(extract.id_type)}}).items[0]);
    rules_.add(part, source.table,
               {check, rules_.label_of(source), std::move(parameter), source.when_source,
                is_text ? nullptr : source.conversion},
               fmt::format("{} must be a known {}", part.element->name, extract.id_type));
  }

  /// A second record with an ID would overwrite the first, or be refused.
  void add_id_rule(const Part& part) {
    const Source& source = mapping_.sources[*part.source];
    if (source.constant)
      throw Error(part.place,
                  fmt::format("every record would have the same {}", part.element->name));
    const bool is_key = spec_.record && spec_.record->key.size() == 1 &&
                        spec_.record->key[0] == source.conversion->column();
    if (const std::string column = rules_.column_of(source); !column.empty() && !is_key)
      rules_.add(part, source.table, {"UNIQUE", column, {}, source.when_source},
                 part.element->name + " names one object in Workday");
  }

  const spec::Spec& spec_;
  const Mapping& mapping_;
  const IdColumn& id_column_;
  DerivedRules& rules_;
};

}  // namespace

void add_value_rules(const spec::Spec& spec, const Mapping& mapping, const IdColumn& id_column,
                     DerivedRules& rules) {
  Values(spec, mapping, id_column, rules).run();
}

}  // namespace flatproof::wsdl

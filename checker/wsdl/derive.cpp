#include "wsdl/derive.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "checks/listed_values.hpp"
#include "spec/parse_expression.hpp"
#include "value/text.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using spec::TableId;
using Kind = spec::Target::Kind;
using Parts = std::vector<const Part*>;

/// A condition in the language of specs, so that `show` can print it. Empty is always true.
using Condition = std::string;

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

bool is_never_blank(const spec::Expression& value) {
  using Op = spec::Expression::Op;
  if (value.op == Op::choose)
    return is_never_blank(value.operands[1]) && is_never_blank(value.operands[2]);
  if (value.op == Op::coalesce) return is_never_blank(value.operands[1]);
  return value.op == Op::literal && (value.type != spec::Type::text || !is_blank(value.text));
}

std::string names_of(const Parts& parts) {
  Names names;
  for (const Part* part : parts) {
    if (std::ranges::count(names, part->element->name) == 0) names.push_back(part->element->name);
  }
  return listed(names, "or");
}

class Deriver {
 public:
  Deriver(const spec::Spec& spec, const Mapping& mapping, const IdColumn& id_column)
      : spec_(spec), mapping_(mapping), id_column_(id_column) {}

  std::vector<spec::Rule> run() {
    visit(mapping_.request, {});
    for_each_part(mapping_.request, [&](const Part& part, const std::string& /*path*/) {
      if (part.source) add_value_rules(part, *part.source, part.id_type);
      if (part.parent_id) add_value_rules(part, *part.parent_id, part.parent_type);
    });
    if (const Part* id = mapping_.id_part()) add_id_rule(*id);
    return std::move(rules_);
  }

 private:
  /// The parts of a rule that differ from one to another.
  struct Demand {
    const char* check;
    std::string column{};
    std::optional<Node> parameter{};
    Condition when{};
    std::shared_ptr<const spec::Conversion> conversion{};
  };

  void add(const Part& part, TableId table, const Demand& demand, std::string reason) {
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
      rule.when = parse_expression(Node::of_text(demand.when, part.place), spec::Type::boolean,
                                   spec_, table);
    rule.when_source = demand.when;
    rule.conversion = demand.conversion;
    // The condition of an ASSERT says little to whoever did not write it.
    if (std::string_view(demand.check) == "ASSERT") rule.message = reason;
    rule.reason = std::move(reason);
  }

  /// Empty unless the source is a column of its own row.
  [[nodiscard]] std::string column_of(const Source& source) const {
    const auto id = source.conversion->column();
    return id ? spec_.table(source.table).columns[*id].name : "";
  }

  /// The column to blame for a value, even one that is worked out from it.
  [[nodiscard]] std::string label_of(const Source& source) const {
    const auto id = source.conversion->sole_column();
    return id ? spec_.table(source.table).columns[*id].name : "";
  }

  // Which elements are there.

  [[nodiscard]] Condition is_filled(const Source& source) const {
    const Condition filled = is_never_blank(source.conversion->value)
                                 ? "true"
                                 : fmt::format("filled({})", source.spelling);
    return source.when_source.empty()
               ? filled
               : fmt::format("if({}, {}, false)", source.when_source, filled);
  }

  [[nodiscard]] Condition is_there(const Part& part) const {
    if (part.is_per_row) return fmt::format("count(`{}`) > 0", spec_.table(part.table).name);
    if (!part.is_optional) return {};
    Names options;
    const auto note = [&](const Part& each, const std::string& /*path*/) {
      if (each.source && !mapping_.sources[*each.source].constant)
        options.push_back(is_filled(mapping_.sources[*each.source]));
    };
    note(part, {});
    for_each_part(part, note);
    return any_of(options);
  }

  /// In halves, since the depth of an expression is limited.
  static Condition any_of(std::span<const Condition> options) {
    if (options.size() == 1) return options[0];
    const std::size_t half = options.size() / 2;
    return fmt::format("({} or {})", any_of(options.first(half)), any_of(options.subspan(half)));
  }

  [[nodiscard]] std::string plain_column(const Part& part) const {
    const Source* source =
        part.source && part.parts.empty() ? &mapping_.sources[*part.source] : nullptr;
    return source != nullptr && source->when_source.empty() ? column_of(*source) : "";
  }

  void require_any(const Parts& parts, TableId table, const Condition& context) {
    Names conditions;
    Names columns;
    for (const Part* part : parts) {
      conditions.push_back(is_there(*part));
      columns.push_back(plain_column(*part));
      const bool is_grouped_from = part->is_per_row &&
                                   spec_.table(table).origin == spec::Origin::grouped &&
                                   spec_.table(table).host == part->table;
      if (conditions.back().empty() || conditions.back() == "true" ||
          conditions.back() == context || is_grouped_from)
        return;
    }
    const Part& first = *parts[0];
    const std::string reason = "the WSDL requires " + names_of(parts);
    if (parts.size() == 1 && first.is_per_row) {
      const Node child = Node::of_text(spec_.table(first.table).name);
      add(first, table,
          {"MIN_CHILDREN", {}, table_of({{"table", child}, {"min", whole_number(1)}})}, reason);
    } else if (std::ranges::count(columns, "") > 0) {
      add(first, table, {"ASSERT", columns[0], Node::of_text(any_of(conditions)), context}, reason);
    } else if (columns.size() > 1) {
      add(first, table, {"REQUIRED_ANY", columns[0], list_of(columns), context}, reason);
    } else {
      add(first, table, {"REQUIRED", columns[0], {}, context}, reason);
    }
  }

  void forbid_both(const Part& one, const Part& other, TableId table, const Condition& context) {
    Names both{is_there(one), is_there(other)};
    std::erase(both, "");
    const std::string reason = one.element == other.element
                                   ? "the WSDL takes only one " + one.element->name
                                   : fmt::format("the WSDL takes {} or {}, not both",
                                                 one.element->name, other.element->name);
    if (both.empty()) throw Error(other.place, reason, "give each of them a `when`");
    add(other, table,
        {"ASSERT", plain_column(other),
         Node::of_text(fmt::format("not ({})", fmt::join(both, " and "))),
         both.size() == 1 ? context : ""},
        reason);
  }

  void limit_repeats(const Parts& same, TableId table) {
    const Element& element = *same[0]->element;
    const bool is_few = same.size() <= element.most || !element.repeats();
    if (element.most == Element::kUnbounded ||
        (is_few && std::ranges::none_of(same, [](auto* each) { return each->is_per_row; })))
      return;
    Names counts;
    for (const Part* part : same) {
      const Condition there = is_there(*part);
      counts.push_back(part->is_per_row
                           ? fmt::format("count(`{}`)", spec_.table(part->table).name)
                           : fmt::format("if({}, 1, 0)", there.empty() ? "true" : there));
    }
    add(*same[0], table,
        {"ASSERT",
         {},
         Node::of_text(fmt::format("{} <= {}", fmt::join(counts, " + "), element.most))},
        fmt::format("the WSDL takes at most {} {}", element.most, element.name));
  }

  /// `context` is when `group` is in the request.
  void visit(const Part& group, const Condition& context) {
    const TableId table = group.table;
    for (const Part& part : group.parts) {
      const Element& element = *part.element;
      Parts same;
      Parts rivals;
      for (const Part& other : group.parts) {
        const bool is_same = other.element == &element;
        if (is_same) same.push_back(&other);
        if (!is_same && (element.choice == 0 || other.element->choice != element.choice)) continue;
        rivals.push_back(&other);
        if (&other < &part && (!is_same || !element.repeats()))
          forbid_both(other, part, table, context);
      }
      if (rivals[0] == &part && element.is_required) require_any(rivals, table, context);
      if (same[0] == &part) limit_repeats(same, table);
      const Condition inner = part.is_optional ? is_there(part) : context;
      visit(part, part.is_per_row ? "" : inner);
    }
  }

  // What they hold.

  void add_value_rules(const Part& part, SourceId id, const std::string& id_type) {
    const Source& source = mapping_.sources[id];
    const spec::Conversion& conversion = *source.conversion;
    const spec::Target& target = conversion.target;
    const std::string column = column_of(source);
    const std::string reason = fmt::format("{} takes {}", part.element->name, describe(target));
    const auto demand = [&](const char* check, Node parameter) {
      add(part, source.table, {check, column, std::move(parameter), source.when_source}, reason);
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
      const spec::ColumnType own = spec_.table(source.table).columns[*conversion.column()].type;
      demand("TYPE", Node::of_text(is_text ? kOfTargets[static_cast<std::size_t>(target.kind)]
                                           : kOfColumns[static_cast<std::size_t>(own)]));
    }
    if (!source.constant && (column.empty() || conversion.when || can_fail(rest, is_text)))
      add(part, source.table,
          {"BUILD",
           label_of(source),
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
                                   return equal_ignoring_case(each.scalar, column_of(source));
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
    const std::string column = column_of(source);
    const bool is_text = !column.empty() && conversion.value.type == spec::Type::text;
    const char* check = is_list ? "LOOKUP_LIST" : "LOOKUP";
    if (is_text && is_looked_up(source, check, extract)) return;
    Node parameter =
        table_of({{"view", Node::of_text(extract.name)}, {"column", id_column_(extract)}});
    if (is_list) parameter.set(table_of({{"id_type", Node::of_text(extract.id_type)}}).items[0]);
    add(part, source.table,
        {check, label_of(source), std::move(parameter), source.when_source,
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
    if (const std::string column = column_of(source); !column.empty() && !is_key)
      add(part, source.table, {"UNIQUE", column, {}, source.when_source},
          part.element->name + " names one object in Workday");
  }

  const spec::Spec& spec_;
  const Mapping& mapping_;
  const IdColumn& id_column_;
  std::vector<spec::Rule> rules_;
  std::set<std::string> said_;
};

}  // namespace

std::vector<spec::Rule> derive_rules(const spec::Spec& spec, const Mapping& mapping,
                                     const IdColumn& id_column) {
  return Deriver(spec, mapping, id_column).run();
}

}  // namespace flatproof::wsdl

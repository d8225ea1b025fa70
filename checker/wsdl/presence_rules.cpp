// These conditions must say just when `deliver/request` writes each element.
#include <algorithm>

#include <fmt/format.h>

#include "value/text.hpp"
#include "wsdl/derived_rules.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using spec::TableId;
using Parts = std::vector<const Part*>;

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
    if (!std::ranges::contains(names, part->element->name)) names.push_back(part->element->name);
  }
  return listed(names, "or");
}

class Presence {
 public:
  Presence(const spec::Spec& spec, const Mapping& mapping, DerivedRules& rules)
      : spec_(spec), mapping_(mapping), rules_(rules) {}

  void run() { visit(mapping_.request, {}); }

 private:
  static Condition is_filled(const Source& source) {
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
    return source != nullptr && source->when_source.empty() ? rules_.column_of(*source) : "";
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
      rules_.add(first, table,
                 {"MIN_CHILDREN", {}, table_of({{"table", child}, {"min", whole_number(1)}})},
                 reason);
    } else if (std::ranges::contains(columns, "")) {
      rules_.add(first, table, {"ASSERT", columns[0], Node::of_text(any_of(conditions)), context},
                 reason);
    } else if (columns.size() > 1) {
      rules_.add(first, table, {"REQUIRED_ANY", columns[0], list_of(columns), context}, reason);
    } else {
      rules_.add(first, table, {"REQUIRED", columns[0], {}, context}, reason);
    }
  }

  void forbid_both(const Part& earlier, const Part& later, TableId table,
                   const Condition& context) {
    Names both{is_there(earlier), is_there(later)};
    std::erase(both, "");
    const std::string reason = earlier.element == later.element
                                   ? "the WSDL takes only one " + earlier.element->name
                                   : fmt::format("the WSDL takes {} or {}, not both",
                                                 earlier.element->name, later.element->name);
    if (both.empty()) throw Error(later.place, reason, "give each of them a `when`");
    rules_.add(later, table,
               {"ASSERT", plain_column(later),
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
    rules_.add(*same[0], table,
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

  const spec::Spec& spec_;
  const Mapping& mapping_;
  DerivedRules& rules_;
};

}  // namespace

void add_presence_rules(const spec::Spec& spec, const Mapping& mapping, DerivedRules& rules) {
  Presence(spec, mapping, rules).run();
}

}  // namespace flatproof::wsdl

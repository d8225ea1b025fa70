#include "logic/meaning.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "logic/conditions.hpp"
#include "pattern/algebra.hpp"
#include "pattern/pattern.hpp"
#include "spec/functions.hpp"
#include "value/text.hpp"

namespace flatproof::logic {

using spec::ColumnId;
using spec::Padding;
using spec::Reach;

namespace {

/// What decides the value of a text that the column accepts. Its signs, its thousands marks and its
/// currency only decide which texts those are.
std::string reading_of(const spec::Column& column) {
  return fmt::format("[{} {} {}]", column.number.implied_places, column.number.decimal_mark,
                     column.date ? to_upper(column.date->pattern()) : "");
}

}  // namespace

const spec::Column& Meaning::column_of(const spec::ColumnRef& ref) const {
  const bool is_this_row = ref.reach != Reach::enclosing && spec_.shares_rows(ref.table, table_) &&
                           !spec_.table(ref.table).is_variant;
  return spec_.table(is_this_row ? table_ : ref.table).column(ref.column);
}

std::string Meaning::name_of(const spec::ColumnRef& ref) const {
  const spec::Column& column = column_of(ref);
  const spec::Table& table = spec_.table(ref.table);
  std::string name = "`" + to_lower(column.name) + "`";
  if (spec::is_derived(ref.column)) {
    // Two specs give it one name only if they derive it alike.
    const spec::Derivation& derivation = spec_.derivation_of(ref.table, ref.column);
    const std::uint32_t part = table.derived_column(ref.column).part;
    const bool is_recipe = naming_ == Naming::by_recipe;
    const Meaning own(claims_, spec_, ref.reach == Reach::enclosing ? ref.table : table_,
                      is_recipe ? naming_ : Naming::by_column);
    const std::string definition =
        derivation.expression
            ? own.name_of(*derivation.expression)
            : fmt::format("{} {} {} {}", own.name_of_key(derivation),
                          is_recipe ? 0 : derivation.map->digest(), part,
                          derivation.defaults.size() > 0 ? derivation.defaults[part] : "");
    name += std::to_string(std::hash<std::string>()(definition));
  }
  if (ref.reach == Reach::own && naming_ == Naming::by_position) {
    return column.span.width == 0
               ? fmt::format("field {}", ref.column)
               : fmt::format("at {} {} {}", column.span.offset, column.span.width,
                             static_cast<int>(column.padding));
  }
  if (naming_ == Naming::as_enclosing) return to_lower(spec_.table(table.base).name) + "." + name;
  if (ref.reach == Reach::enclosing || (table.is_variant && ref.table != table_))
    name = to_lower(table.name) + "." + name;
  return ref.reach == Reach::previous ? "previous " + unit_ + name : name;
}

Variable Meaning::variable(const spec::ColumnRef& ref) {
  static const std::string blank_or_filled =
      fmt::format(R"((?:[{0}]*[^{0}\x{{D800}}-\x{{DFFF}}][^\x{{D800}}-\x{{DFFF}}]*)?)", kSpaces);
  const Variable made = claims_.variable(name_of(ref), claims_.languages.matching(blank_or_filled));
  if (!spec::is_derived(ref.column)) {
    fields_.try_emplace(made, ref);
  } else if (const spec::Derivation& derivation = spec_.derivation_of(ref.table, ref.column);
             derivation.map && ref.reach == Reach::own && !column_of(ref).absent &&
             (ref.table == table_ || !spec_.table(ref.table).is_variant)) {
    claims_.define(made, [map = map_claims(derivation),
                          part = spec_.table(ref.table).derived_column(ref.column).part](
                             const Term& atom) { return map.gives(part, atom); });
  }
  return made;
}

std::string Meaning::name_of_key(const spec::Derivation& derivation) const {
  std::string name = spelled(derivation.normalising);
  for (const ColumnId input : derivation.inputs) name += name_of({table_, input});
  return name;
}

MapClaims Meaning::map_claims(const spec::Derivation& derivation) {
  std::vector<Variable> key;
  key.reserve(derivation.inputs.size());
  for (const ColumnId input : derivation.inputs) key.push_back(variable(input));
  return {claims_, derivation, name_of_key(derivation), std::move(key)};
}

Claim Meaning::misses(const spec::Derivation& derivation) {
  return derivation.map ? map_claims(derivation).misses() : fails(*this, *derivation.expression);
}

std::optional<spec::ColumnRef> Meaning::field_of(Variable variable) const {
  const auto entry = fields_.find(variable);
  return entry == fields_.end() ? std::nullopt : std::optional(entry->second);
}

Claim Meaning::can_be_written(ColumnId id) {
  const spec::Table& table = spec_.table(table_);
  const spec::Column& column = table.column(id);
  const spec::Framing& framing = spec_.layout_of(table_).framing;
  if (column.absent) return blank(id);
  const bool is_fixed = framing.format == spec::Format::fixed;
  if (table.origin == spec::Origin::json || (!is_fixed && framing.quote)) return claims_.yes();

  Names forbidden;
  const auto forbid = [&](const std::string& text) {
    forbidden.push_back(".*" + pattern::quoted(text) + ".*");
  };
  if (!framing.escape) {
    if (framing.line_end == spec::LineEnd::custom) forbid(framing.custom_line_end);
    forbidden.emplace_back(R"(.*[\r\n].*)");
    const bool is_several =
        column.takes_rest || (id < table.field_counts.size() && table.field_counts[id]);
    if (!is_fixed && !is_several) forbid(framing.separator);
  }
  const bool strips_both = is_fixed ? column.padding == Padding::both : framing.trims;
  if (strips_both || (is_fixed && column.padding == Padding::after)) forbidden.emplace_back(".* ");
  if (strips_both || (is_fixed && column.padding == Padding::before)) forbidden.emplace_back(" .*");
  const Claim is_safe =
      forbidden.empty()
          ? claims_.yes()
          : claims_.negation(matches(id, fmt::format("(?s){}", fmt::join(forbidden, "|"))));
  if (!is_fixed) return is_safe;

  const std::uint32_t width = column.span.width;
  const auto within = [&](std::uint32_t bytes) {
    const std::string name = fmt::format("{} bytes", bytes);
    return claims_.in(variable(id),
                      claims_.languages.named(name, [&] { return pattern::within_bytes(bytes); }),
                      name);
  };
  const bool counts_bytes = framing.units == spec::Units::bytes && framing.encoding == "utf-8";
  const Claim is_full =
      counts_bytes ? claims_.negation(within(width - 1)) : claims_.length(variable(id), {width});
  return claims_.all({is_safe, claims_.length(variable(id), {0, width}),
                      counts_bytes ? within(width) : claims_.yes(),
                      column.padding == Padding::none ? unless_blank(id, is_full) : claims_.yes()});
}

Claim Meaning::has_prefix() {
  const spec::Table& table = spec_.table(table_);
  const spec::Framing& framing = spec_.layout_of(table_).framing;
  std::vector<Claim> parts;
  const auto add = [&](ColumnId id, std::string_view start, bool is_whole) {
    // Spaces may be padding or text, so a part that has any says nothing here.
    if (!start.contains(' ') && (is_whole || !start.empty()))
      parts.push_back(matches(id, pattern::quoted(start) + (is_whole ? "" : "(?s).*")));
  };
  if (framing.format == spec::Format::delimited) {
    const Names starts = absl::StrSplit(table.starts_with, framing.separator);
    for (ColumnId id = 0; id < std::min(starts.size(), table.columns.size()); ++id)
      add(id, starts[id], id + 1 < starts.size() && !table.column(id).takes_rest);
    return claims_.all(parts);
  }
  const std::string_view marker =
      is_ascii(table.starts_with) ? table.starts_with : std::string_view();
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    const spec::Column& column = table.column(id);
    if (column.absent || column.span.offset >= marker.size()) continue;
    const std::string_view start = marker.substr(column.span.offset, column.span.width);
    add(id, start, column.span.end() <= marker.size());
    if (column.padding == Padding::before && start[0] != ' ' &&
        framing.units == spec::Units::characters)
      parts.push_back(claims_.length(variable(id), {column.span.width}));
  }
  return claims_.all(parts);
}

Claim Meaning::has_marker() {
  const spec::Table& table = spec_.table(table_);
  if (table.is_embedded()) return claims_.yes();
  return claims_.all({has_prefix(), table.when ? is_true(*this, *table.when) : claims_.yes()});
}

std::string Meaning::name_of(const spec::Expression& expression) const {
  std::string name = fmt::format("({} {} {} {} ", static_cast<int>(expression.op),
                                 static_cast<int>(expression.type),
                                 static_cast<int>(expression.checked_as), expression.outcomes);
  if (expression.op == spec::Expression::Op::literal) {
    name += fmt::format("{} {}:{}", to_string(expression.number), expression.text.size(),
                        expression.text);
  } else if (expression.op == spec::Expression::Op::column) {
    name += name_of(expression.column);
    const spec::Column& column = column_of(expression.column);
    const bool is_field =
        !spec::is_derived(expression.column.column) && naming_ != Naming::by_position;
    if (expression.type != spec::Type::text || expression.checked_as != spec::Type::text)
      name += is_field ? reading_of(column) : spelling_of(column);
  } else if (const spec::Aggregate* total = expression.aggregate.get()) {
    const Meaning inner(claims_, spec_, total->table);
    const bool of_groups = total->over == spec::Aggregate::Over::group;
    name += fmt::format("{} {} ", extent_, static_cast<int>(total->over));
    if (of_groups) name += spec_.layout_of(table_).structure.groups[total->group].name;
    if (total->over == spec::Aggregate::Over::table)
      name += to_lower(spec_.table(total->table).name);
    name += " " + inner.name_of(total->term);
    if (total->by) name += " by " + name_of(total->by->outer_key);
  }
  if (expression.op == spec::Expression::Op::sequence ||
      expression.op == spec::Expression::Op::row_number)
    name += unit_;
  if (expression.function != nullptr) name += expression.function->name;
  if (expression.pattern) name += expression.pattern->source();
  for (const spec::Expression& operand : expression.operands) name += name_of(operand);
  return name + ")";
}

std::string spelling_of(const spec::Column& column) {
  const NumberFormat& number = column.number;
  return reading_of(column) + fmt::format("[{} {} {} {}]", number.whole, number.currency,
                                          static_cast<int>(number.sign),
                                          int{number.thousands_mark});
}

}  // namespace flatproof::logic

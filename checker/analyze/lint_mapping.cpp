#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "analyze/lint.hpp"
#include "checks/spec_codes.hpp"
#include "logic/spellings.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

/// What a value is like that is too wide for a target; null if none can be.
logic::Claim overflow_of(logic::Claims& claims, logic::Variable text, const spec::Column& column,
                         const spec::Target& target) {
  if (target.max_size && column.type == spec::ColumnType::text)
    return claims.length(text, {*target.max_size + 1});
  if (target.kind != spec::Target::Kind::decimal) return nullptr;
  // A point that is written out leaves room for many places, which says nothing of the sender.
  const std::uint32_t places = column.number.implied_places > 0 ? target.places : target.digits;
  return claims.all(
      {claims.matches(text, logic::number_pattern(column.number)),
       claims.negation(number_fits(claims, text, column.number, target.digits, places))});
}

void lint_width(Linting& linting, const wsdl::Part& part, const wsdl::Source& source,
                spec::ColumnId id) {
  const spec::Spec& spec = linting.plan.spec;
  logic::Claims& claims = linting.claims;
  plan::TableLogic& logic = linting.tables[plan::rows_table(spec, source.table)];
  const spec::Column& column = logic.table().column(id);
  const logic::Variable text = logic.row.variable(id);
  const logic::Claim overflow = overflow_of(claims, text, column, source.conversion->target);
  if (overflow == nullptr) return;
  plan::Demands own = spec::is_derived(id) ? plan::Demands() : logic.by_column[id];
  std::erase_if(own, [](const plan::Demand* each) {
    return !each->is_of_one_field() || each->rule->source->is_from_mapping() ||
           each->rule->severity != Severity::error;
  });
  const logic::Claim allowed = claims.all({logic.form_of(id), claims.all(claims_of(own))});
  // A column with no limit at all has not been said to be wider.
  constexpr std::uint32_t kEndless = 100'000;
  if (!is_impossible(claims, {allowed, claims.length(text, {kEndless})}) ||
      is_impossible(claims, {allowed, overflow}))
    return;
  linting.remarks.add({codes::kTooWide, Severity::warning, source.place,
                       fmt::format("`{}` can hold more than {}, which takes {}", column.name,
                                   part.element->name, describe(source.conversion->target)),
                       "a record with such a value would wait; narrow the column or its rules, or "
                       "send a part of it with an `expression`",
                       spec.table(source.table).name, column.name});
}

void lint_zeros(Linting& linting, const wsdl::Source& source, spec::ColumnId id) {
  const spec::Table& table = linting.plan.spec.table(source.table);
  const spec::Column& column = table.column(id);
  if (source.conversion->value.type == spec::Type::number &&
      column.type == spec::ColumnType::integer && column.padding == spec::Padding::none &&
      source.conversion->target.kind == spec::Target::Kind::text)
    linting.remarks.add(
        {codes::kLostZeros, Severity::warning, source.place,
         fmt::format("`{}` is filled with zeros, but is sent without them", column.name),
         fmt::format(
             "if they are part of it, take out its `type`, or send expression = \"text({})\"",
             column.name),
         table.name, column.name});
}

void lint_unsent_rows(Linting& linting) {
  const spec::Spec& spec = linting.plan.spec;
  const wsdl::Mapping& mapping = *linting.plan.mapping;
  std::set<spec::TableId> sent{mapping.root};
  for_each_part(mapping.request, [&](const wsdl::Part& part, const std::string& /*path*/) {
    sent.insert(part.table);
  });
  for (spec::TableId id = 0; id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    if (!sent.contains(table.base) && !is_control(spec, spec.table(spec.placed(id))))
      linting.remarks.add({codes::kUnmapped, Severity::warning, mapping.place,
                           fmt::format("records have `{}` rows, but no map sends them",
                                       spec.table(table.base).name),
                           "add a [[workday.map]] for that table", spec.table(table.base).name});
  }
}

}  // namespace

void lint_mapping(Linting& linting) {
  const wsdl::Mapping& mapping = *linting.plan.mapping;
  for (const Error& gap : mapping.gaps)
    linting.remarks.add({codes::kUnmapped, Severity::error, gap.place(), gap.what(), gap.help()});
  if (mapping.gaps.empty()) lint_unsent_rows(linting);
  const Names known = linting.plan.spec.extracts.empty() ? Names() : mapping.service->id_types();
  for (const spec::Extract& extract : linting.plan.spec.extracts) {
    const bool is_known = std::ranges::any_of(
        known, [&](auto& each) { return equal_ignoring_case(each, extract.id_type); });
    if (is_known && !mapping.sends(extract.id_type))
      linting.remarks.add({codes::kNeverApplies, Severity::warning, extract.id_type_place,
                           fmt::format("nothing is sent as {}, so `{}` gives no lookup",
                                       extract.id_type, extract.name),
                           "give it the `id_type` that the fields have"});
  }
  for_each_part(mapping.request, [&](const wsdl::Part& part, const std::string& /*path*/) {
    const wsdl::Source* source = part.source ? &mapping.sources[*part.source] : nullptr;
    if (const auto column = source != nullptr ? source->conversion->column() : std::nullopt) {
      lint_width(linting, part, *source, *column);
      lint_zeros(linting, *source, *column);
    }
  });
}

}  // namespace flatproof::analyze

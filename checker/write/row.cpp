#include "write/row.hpp"

#include "value/text.hpp"

namespace flatproof::write {

spec::Field OwnFields::field(const spec::ColumnRef& ref) const {
  const spec::Table& named = spec_.table(ref.table);
  // A variant's own columns are blank in the rows of its base and of other variants.
  if (named.is_variant && ref.table != row_.table) return {&named.column(ref.column), {}};
  const spec::Column& column = spec_.table(row_.table).column(ref.column);
  if (spec::is_derived(ref.column) && !row_.fields.empty()) {
    const spec::Derivation& derivation = spec_.derivation_of(row_.table, ref.column);
    if (column.absent || (derivation.reads_other_rows && place_ == nullptr)) return {&column, {}};
    TextList texts;
    spec::Field field = derive(derivation, spec_.table(row_.table).derived_column(ref.column),
                               place_ != nullptr ? *place_ : *this, texts);
    std::string& kept = row_.derived[ref.column];
    if (kept != field.text) kept = field.text;
    field.text = kept;
    return field;
  }
  return row_.fields.empty() ? spec::Field{&column, {}, false}
                             : spec::Field{&column, row_.fields[ref.column]};
}

std::uint32_t field_count(const spec::Spec& spec, const Row& row, spec::ColumnId column) {
  return spec::field_count(spec.table(row.table), column, OwnFields(spec, row), spec::kLongestRow);
}

std::optional<std::string> spell(const spec::Value& value, spec::Type type,
                                 const spec::Column& column) {
  std::optional<std::string> text = to_string(value, type);
  const std::uint32_t width = column.span.width;
  if (type == spec::Type::number) {
    text = spell_number(value.number(), column.number,
                        column.padding == spec::Padding::none ? width : 0);
  } else if (type == spec::Type::date && column.date) {
    text = column.date->spell(static_cast<Moment>(value.number().units));
  } else if (type == spec::Type::date && !text->contains('T')) {
    *text += "T00:00:00";
  } else if (type == spec::Type::boolean && width > 0 && width < text->size()) {
    text = value.is_true() ? "1" : "0";
  }
  return text && width > 0 && count_characters(*text) > width ? std::nullopt : text;
}

}  // namespace flatproof::write

#include "checks/listed_values.hpp"

#include <fmt/core.h>

#include "checks/near_miss.hpp"
#include "spec/conversion.hpp"
#include "value/random.hpp"

namespace flatproof::checks {
namespace {

/// They depend on nothing but the shapes, which reports show anyway.
std::shared_ptr<const TextSet> look_alikes(const TextSet& values) {
  Names shapes;
  for (const std::string& value : values.sorted()) shapes.push_back(shape_of(value));
  std::ranges::sort(shapes);
  auto made_up = std::make_shared<TextSet>();
  Random random(1);
  for (const std::string& shape : shapes) made_up->insert(look_alike(shape, random));
  return made_up;
}

}  // namespace

std::string look_alike(std::string shape, Random& random) {
  for (char& c : shape) {
    const std::size_t kind = std::string_view("9Xx").find(c);
    if (kind != std::string_view::npos)
      c = static_cast<char>("0Aa"[kind] + random.below(kind == 0 ? 10 : 26));
  }
  return shape;
}

Message ListedValues::why_missed(std::string_view text) const {
  Message help = near_miss(text, [&](auto each) { return holds(each); });
  return help.empty() ? near_miss(set->near_misses().explain(text)) : help;
}

ListedValues values_in_list(const Binding& binding) {
  const spec::Node list = spec::structured(binding.parameter());
  if (list.list().empty()) list.fail("the list is empty, so no value could pass");
  auto set = std::make_shared<TextSet>();
  Names names;
  for (const spec::Node& item : list.list()) {
    if (item.kind == spec::Node::Kind::decimal) {
      item.fail("a list is matched as text, so put this in quotes, spelled as in the file");
    }
    set->insert(item.text_or_number());
    names.push_back(item.scalar);
  }
  // Naming the few values that pass would tell too much about a sensitive one that nearly did.
  if (binding.column().sensitive) return {set, "in the list", names};
  return {set, listed(names, "or"), names};
}

const spec::Extract& extract_named(const spec::Spec& spec, const spec::Node& parameter) {
  spec::Node view = parameter.get("view");
  if (view.kind == spec::Node::Kind::table) {
    view.allow_only({"prefix", "suffix"});
    view.scalar = view.get("prefix").name() + "_" + view.get("suffix").name();
    view.kind = spec::Node::Kind::text;
  }
  return spec.extracts[spec.extract_named(view)];
}

ListedValues values_in_extract(const Binding& binding, const spec::Node& parameter) {
  const spec::Extract& extract = extract_named(binding.spec, parameter);
  const auto values = binding.extracts.values(extract, parameter.get("column"));
  const bool is_secret = binding.spec.disguises_extracts &&
                         (extract.is_sensitive(parameter.get("column")) ||
                          (binding.columns.empty() ? binding.rule.conversion->value.sensitive
                                                   : binding.column().sensitive));
  return {is_secret ? look_alikes(*values) : values, "in the extract " + extract.name};
}

void Membership::find_failures(Rows& rows, RowList& failures) const {
  reject_cells(rows, failures,
               [&set = *values_.set](const Cell& cell) { return set.contains(Key(cell)); });
}

logic::Claim Membership::claim_of_filled(logic::Claims& claims, logic::Variable text) const {
  return claims.in(text, claims.languages.listing(values_.set->sorted()), {});
}

std::optional<Habit> Membership::find_habit(const Sample& sample) const {
  const auto listed_without_zeros = [this](std::string_view text) {
    return text.starts_with('0') &&
           values_.holds(text.substr(std::min(text.find_first_not_of('0'), text.size())));
  };
  if (sample.is_explained_by(listed_without_zeros)) {
    return Habit{
        {Message("{} is {} only without its leading zeros", name(), values_.description),
         Message("a spreadsheet has stripped them from the list; export it again, as text")},
        listed_without_zeros};
  }
  return spreadsheet_habit(name(), sample, [this](auto text) { return values_.holds(text); });
}

Wording Membership::describe(const Scope& row) const {
  return {Message("{} `{}` is not {}", name(), field(row).datum(), values_.description),
          values_.why_missed(field(row).text)};
}

}  // namespace flatproof::checks

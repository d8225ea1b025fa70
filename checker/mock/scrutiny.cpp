#include "mock/scrutiny.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace flatproof::mock {
namespace {

void apply(const TenantRule& rule, const Xml& parent, const std::string& xpath, Remarks& remarks) {
  const auto object = [&](const std::string& usual, const std::string& value, std::size_t index) {
    remarks.push_back(
        {rule.answer,
         {rule.message.empty() ? usual : absl::StrReplaceAll(rule.message, {{"{}", value}}),
          xpath_to(xpath, rule.element, index)}});
  };
  const auto found = parent.find_all(rule.element);
  if (found.empty() && rule.is_required) object(missing_element(rule.element, parent.name), "", 1);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::string& value =
        found[i]->find("ID") != nullptr ? found[i]->text_at("ID") : found[i]->text;
    if ((rule.must_match && !rule.must_match->matches(value)) ||
        (rule.must_not_match && rule.must_not_match->matches(value)))
      object("The entered information does not meet the restrictions defined for this field.",
             value, i + 1);
  }
}

}  // namespace

std::string xpath_to(const std::string& parent, const std::string& name, std::size_t index) {
  return fmt::format("{}/wd:{}[{}]", parent, name, index);
}

bool takes_id(const Tenant& tenant, Store& store, const std::string& type, const std::string& id) {
  const auto listed = tenant.ids.find(type);
  return listed == tenant.ids.end() || listed->second->contains(Key(id)) || store.find(type, id);
}

void scrutinise(const Tenant& tenant, Store& store, const Xml& element,
                const wsdl::Element& declaration, const std::string& xpath, Remarks& remarks) {
  if (tenant.ids.empty() && tenant.rules.empty()) return;
  if (declaration.type->is_reference()) {
    for (const Xml* id : element.find_all("ID")) {
      for (const auto& [type, text] :
           {std::pair(&id->text_at("type"), &id->text),
            std::pair(&id->text_at("parent_type"), &id->text_at("parent_id"))}) {
        if (!takes_id(tenant, store, *type, *text))
          remarks.push_back({Objection::validation, {invalid_id(*text, *type), xpath}});
      }
    }
    return;
  }
  for (const TenantRule& rule : tenant.rules) {
    if ((rule.parent.empty() || rule.parent == element.name) &&
        declaration.type->find(rule.element) != nullptr)
      apply(rule, element, xpath, remarks);
  }
  std::map<std::string_view, std::size_t> seen;
  for (const Xml& child : element.children) {
    const wsdl::Element* inner = declaration.type->find(child.name);
    if (inner != nullptr && !inner->type->value)
      scrutinise(tenant, store, child, *inner, xpath_to(xpath, child.name, ++seen[child.name]),
                 remarks);
  }
}

}  // namespace flatproof::mock

#include "wsdl/resource.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::wsdl {
namespace {

template <typename Test>
const Element* first_in(const Element* parent, Test test) {
  if (parent == nullptr) return nullptr;
  const auto found = std::ranges::find_if(parent->type->children, test);
  return found == parent->type->children.end() ? nullptr : &*found;
}

bool is_reference(const Element& element) { return element.type->is_reference(); }
bool is_group(const Element& element) { return element.type->is_group(); }

const Element* data_of(const Operation& operation) {
  const Element* data = operation.request.type->find(operation.noun() + "_Data");
  if (data != nullptr) return data;
  return first_in(&operation.request, [](const Element& each) {
    return is_group(each) && !each.name.ends_with("_Parameters");
  });
}

/// `Submit_Accounting_Journal` is read by `Get_Journals`, `Submit_Payroll_Input` by
/// `Get_Submit_Payroll_Inputs`.
std::vector<Finder> finders_for(const Service& service, const std::string& noun) {
  std::vector<Finder> finders;
  for (const std::string& stem : {noun, "Submit_" + noun, noun.substr(noun.rfind('_') + 1)}) {
    for (const std::string& plural :
         {stem + "s", stem + "es", stem.substr(0, stem.size() - 1) + "ies", stem}) {
      const Operation* get = service.find("Get_" + plural);
      if (const auto finder = get != nullptr ? finder_of(*get) : std::nullopt)
        finders.push_back(*finder);
    }
  }
  return finders;
}

/// The path to a text element of that name, in `data` or in a group that is always there.
std::string path_to(const Element& data, const std::string& name) {
  const auto has_it = [&](const Element& group) {
    const Element* id = group.type->find(name);
    return id != nullptr && id->type->value && id->type->children.empty() && !id->repeats() &&
           id->choice == 0;
  };
  if (has_it(data)) return name;
  const Element* group = first_in(&data, [&](const Element& each) {
    return each.is_required && each.choice == 0 && !each.repeats() && has_it(each);
  });
  return group != nullptr ? fmt::format("{}/{}", group->name, name) : "";
}

void find_id(Resource& resource, const std::string& noun) {
  if (resource.data == nullptr || resource.id_types.empty()) return;
  // Other types, such as a code or a number, are other IDs of the same object.
  for (const std::string& type : {noun + "_ID", noun + "_Reference_ID"}) {
    if (!std::ranges::contains(resource.id_types, type)) continue;
    for (const std::string& name : {type, std::string("ID")}) {
      resource.id_path = path_to(*resource.data, name);
      resource.id_type = type;
      if (!resource.id_path.empty()) return;
    }
  }
  resource.id_type.clear();
}

}  // namespace

std::optional<Finder> finder_of(const Operation& get) {
  if (!get.response) return std::nullopt;
  const Element* reference = first_in(get.request.type->find("Request_References"), is_reference);
  const Element* item = first_in(get.response->type->find("Response_Data"), is_group);
  const Element* data = first_in(item, is_group);
  if (reference == nullptr || data == nullptr) return std::nullopt;
  return Finder{&get, reference, item, data};
}

Resource resource_of(const Service& service, const Operation& operation) {
  const std::string noun = operation.noun();
  Resource resource{.data = data_of(operation),
                    .add_only = operation.request.type->find("Add_Only")};
  const auto is_own = [&](const Element& each) {
    return is_reference(each) && equal_ignoring_case(each.name, noun + "_Reference");
  };
  if (operation.response && !operation.is_import()) {
    resource.answer = first_in(&*operation.response, is_own);
    if (resource.answer == nullptr) resource.answer = first_in(&*operation.response, is_reference);
  }
  resource.reference = first_in(&operation.request, [&](const Element& each) {
    return is_own(each) || (resource.answer != nullptr && each.name == resource.answer->name);
  });
  const std::vector<Finder> finders = finders_for(service, noun);
  const Element* named = resource.reference != nullptr ? resource.reference : resource.answer;
  if (named == nullptr && !finders.empty()) named = finders[0].reference;
  if (named != nullptr) resource.id_types = named->type->id_types();
  std::erase(resource.id_types, "WID");
  find_id(resource, noun);
  const auto finder = std::ranges::find_if(finders, [&](const Finder& each) {
    return std::ranges::contains(each.reference->type->id_types(), resource.id_type);
  });
  if (finder != finders.end()) resource.finder = *finder;
  return resource;
}

const Element* counterpart(const Type& in_response, const std::string& sent) {
  const Element* same = in_response.find(sent);
  if (same != nullptr) return same;
  return in_response.find(
      absl::StrReplaceAll(sent, {{"_Replacement_Data", "_Data"}, {"Journal_Entry_Memo", "Memo"}}));
}

}  // namespace flatproof::wsdl

#include <algorithm>

#include "deliver/digest.hpp"
#include "mock/operations.hpp"

namespace flatproof::mock {
namespace {

std::vector<Object> objects_named(const Context& context, const Xml& request,
                                  const std::string& name) {
  const std::string xpath = xpath_to(xpath_to("", request.name, 1), "Request_References", 1);
  std::vector<Object> objects;
  Fault fault{Fault::Kind::validation, {}};
  std::size_t index = 0;
  for (const Xml* reference : request.find_all("Request_References/" + name)) {
    const std::string& type = reference->text_at("ID/type");
    const std::string& id = reference->text_at("ID");
    ++index;
    if (auto found = context.store.find(type, id)) {
      if (type != "WID") found->id = id;
      objects.push_back(std::move(*found));
    } else if (context.tenant.ids.contains(type) &&
               takes_id(context.tenant, context.store, type, id)) {
      objects.push_back({.wid = deliver::digest(type + id), .id = id, .id_types = type});
    } else {
      fault.complaints.push_back({invalid_id(id, type), xpath_to(xpath, name, index)});
    }
  }
  if (!fault.complaints.empty()) throw Fault(std::move(fault));
  return objects;
}

Xml item_for(Object object, const wsdl::Finder& finder) {
  Xml item{finder.item->name};
  const auto& children = finder.item->type->children;
  const auto own = std::ranges::find_if(
      children, [](const wsdl::Element& each) { return each.type->is_reference(); });
  if (own != children.end()) item.children.push_back(reference_to(object, own->name));
  if (object.data.name.empty()) return item;
  if (object.data.name == "Accounting_Journal_Data") complete_journal(object);
  item.children.emplace_back(std::move(object.data)).name = finder.data->name;
  return item;
}

Xml list_references(const Context& context, const Xml& request) {
  const std::string& type = request.text_at("Request_Criteria/Reference_ID_Type");
  if (type.empty())
    throw Fault{Fault::Kind::validation,
                {{missing_element("Reference_ID_Type", "Get References Request Criteria")}}};
  Names ids = context.store.ids_of_type(type);
  if (const auto listed = context.tenant.ids.find(type); listed != context.tenant.ids.end())
    std::ranges::copy(listed->second->sorted(), std::back_inserter(ids));
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());

  Xml response{"Get_References_Response"};
  const auto [first, end] = add_paging(response, request, ids.size());
  Xml& data = response.add("Response_Data");
  for (const std::string& id : std::span(ids).subspan(first, end - first)) {
    data.add("Reference_ID").children = {
        wsdl::reference("Reference_ID_Reference", "WID", deliver::digest(type + id)),
        {"Reference_ID_Data", "", {{"ID", id}, {"Reference_ID_Type", type}}}};
  }
  return response;
}

Store::Import import_named(const Context& context, const Xml& request, const std::string& holder,
                           bool counts) {
  const std::string path = holder + "/Import_Process_Reference/ID";
  auto import = context.store.find_import(request.text_at(path), counts);
  if (!import)
    throw Fault{Fault::Kind::validation,
                {{invalid_id(request.text_at(path), request.text_at(path + "/type"))}}};
  return std::move(*import);
}

Xml describe_import(const Context& context, const Xml& request) {
  const Store::Import import = import_named(context, request, "Request_References", true);
  Xml response{"Get_Import_Processes_Response"};
  add_paging(response, request, 1);
  Xml& process = response.add("Response_Data").add("Import_Process");
  process.children.push_back(*request.find("Request_References/Import_Process_Reference"));
  Xml& data = process.add("Import_Process_Data");
  data.add("Percent_Complete", import.has_ended ? "1" : "0");
  // The mock has no clock, so that its answers repeat.
  if (import.has_ended) data.add("Process_Completed_DateTime", "2000-01-01T00:00:00Z");
  data.children.push_back(wsdl::reference("Status_Reference",
                                          "Background_Process_Instance_Status_ID",
                                          import.has_ended ? "Completed" : "Processing"));
  data.add("Has_Messages", import.notes.empty() ? "0" : "1");
  data.add("Validate_Only", import.only_validates ? "1" : "0");
  return response;
}

Xml list_import_messages(const Context& context, const Xml& request) {
  const Store::Import import = import_named(context, request, "Request_Criteria", false);
  Xml response{"Get_Import_Process_Messages_Response"};
  const auto [first, end] = add_paging(response, request, import.notes.size());
  Xml& all = response.add("Response_Data");
  for (const ImportNote& note : std::span(import.notes).subspan(first, end - first)) {
    Xml& data = all.add("Import_Process_Message").add("Import_Process_Message_Data");
    data.children = {{"Severity", note.severity}, {"Message_Summary", note.text}};
    if (note.line > 0) data.add("Line_Number", std::to_string(note.line));
  }
  return response;
}

}  // namespace

Xml get(const Context& context, const wsdl::Operation& operation, const std::string& kind,
        const Xml& request) {
  Xml response;
  const auto finder = wsdl::finder_of(operation);
  const bool lists_all = request.find("Request_References") == nullptr;
  std::vector<Object> objects;
  if (finder && !lists_all) objects = objects_named(context, request, finder->reference->name);
  const auto [first, end] = add_paging(
      response, request, finder && lists_all ? context.store.count(kind) : objects.size());
  if (first == end) return response;
  if (lists_all) objects = context.store.list(kind, first, end);
  Xml& data = response.add("Response_Data");
  for (Object& object : std::span(objects).subspan(lists_all ? 0 : first, end - first))
    data.children.push_back(item_for(std::move(object), *finder));
  return response;
}

std::optional<Xml> ask_integrations(const Context& context, const Xml& request) {
  if (request.name == "Get_References_Request") return list_references(context, request);
  if (request.name == "Get_Import_Processes_Request") return describe_import(context, request);
  if (request.name == "Get_Import_Process_Messages_Request")
    return list_import_messages(context, request);
  return std::nullopt;
}

}  // namespace flatproof::mock

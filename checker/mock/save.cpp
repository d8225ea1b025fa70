#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "deliver/blame.hpp"
#include "mock/operations.hpp"
#include "value/text.hpp"

namespace flatproof::mock {
namespace {

constexpr std::array kClassifications{"Error", "Error", "Critical", "Error",
                                      "Warning"};  // by `Objection`

/// One object of a request.
struct Item {
  Object object;
  Remarks remarks;

  [[nodiscard]] Objection worst() const {
    return remarks.empty() ? Objection::warning
                           : std::ranges::min(remarks, {}, &Remark::answer).answer;
  }
};

class Saving {
 public:
  Saving(const Context& context, const wsdl::Operation& operation, const wsdl::Resource& resource,
         const Xml& request)
      : context_(context),
        operation_(operation),
        resource_(resource),
        request_(request),
        xpath_(xpath_to("", request.name, 1)) {}

  Xml run() {
    Xml around = request_;
    if (resource_.data != nullptr) {
      std::erase_if(around.children,
                    [&](const Xml& each) { return each.name == resource_.data->name; });
      for (const Xml* data : request_.find_all(resource_.data->name)) add_item(*data);
    }
    Remarks remarks;
    scrutinise(context_.tenant, context_.store, around, operation_.request, xpath_, remarks);
    refuse_for(remarks, Objection::error);
    return operation_.is_import() ? run_import() : run_now();
  }

 private:
  /// Where the operation does not say, the first value that is named like an ID.
  [[nodiscard]] std::string id_in(const Xml& data) const {
    if (!resource_.id_path.empty()) return data.text_at(resource_.id_path);
    const auto first = std::ranges::find_if(data.children, [&](const Xml& each) {
      return each.name == "ID" || std::ranges::contains(resource_.id_types, each.name);
    });
    return first == data.children.end() ? "" : first->text;
  }

  /// The object that the request would replace. The tenant may list one that has never been sent.
  [[nodiscard]] std::optional<Object> existing(const std::string& id) const {
    const Xml* named =
        resource_.reference != nullptr ? request_.find(resource_.reference->name + "/ID") : nullptr;
    const std::string& own_type = resource_.id_type.empty() && !resource_.id_types.empty()
                                      ? resource_.id_types[0]
                                      : resource_.id_type;
    const std::string& type = named != nullptr ? named->text_at("type") : own_type;
    const std::string& wanted = named != nullptr ? named->text : id;
    if (wanted.empty()) return std::nullopt;
    if (auto found = context_.store.find(type, wanted); found && found->kind == operation_.noun())
      return found;
    if (type == "WID" && resource_.reference != nullptr)
      throw Fault{Fault::Kind::validation,
                  {{invalid_id(wanted, type), xpath_to(xpath_, resource_.reference->name, 1)}}};
    const auto listed = context_.tenant.ids.find(type);
    const bool is_listed =
        listed != context_.tenant.ids.end() && listed->second->contains(Key(wanted));
    return is_listed || named != nullptr ? std::optional(Object{.id = wanted}) : std::nullopt;
  }

  void add_item(const Xml& data) {
    const std::string xpath = xpath_to(xpath_, data.name, items_.size() + 1);
    const std::string id = id_in(data);
    const std::optional<Object> before = existing(id);
    Item& item = items_.emplace_back(Item{before.value_or(Object()), {}});
    if (before && parse_boolean(request_.text_at("Add_Only")).value_or(false))
      item.remarks.push_back(
          {Objection::validation,
           {"The Web Service is set to Add Only; documents cannot be resubmitted.", xpath}});
    scrutinise(context_.tenant, context_.store, data, *resource_.data, xpath, item.remarks);
    if (data.name == "Accounting_Journal_Data")
      scrutinise_journal(context_.tenant, data, before ? &*before : nullptr, operation_.is_import(),
                         xpath, item.remarks);
    Object& object = item.object;
    object.kind = operation_.noun();
    object.id_types =
        resource_.id_types.empty() ? "" : fmt::format(" {} ", fmt::join(resource_.id_types, " "));
    object.data = data;
    object.is_in_error = item.worst() < Objection::warning;
    if (!id.empty()) object.id = id;
  }

  static void refuse_for(const Remarks& remarks, Objection mildest) {
    Fault fault{Fault::Kind::validation, {}};
    for (const Remark& remark : remarks) {
      if (remark.answer == Objection::fault)
        throw Fault{Fault::Kind::processing, {remark.complaint}};
      if (remark.answer <= mildest) fault.complaints.push_back(remark.complaint);
    }
    if (!fault.complaints.empty()) throw Fault(std::move(fault));
  }

  Xml run_now() {
    const bool has_exceptions = operation_.response && operation_.response->type->find(
                                                           "Exceptions_Response_Data") != nullptr;
    Remarks all;
    for (const Item& item : items_) all.insert(all.end(), item.remarks.begin(), item.remarks.end());
    refuse_for(all, has_exceptions ? Objection::fault : Objection::error);
    Xml response;
    context_.store.transaction([&] {
      for (Item& item : items_) {
        if (context_.only_validates) break;
        context_.store.save(item.object);
        if (resource_.answer != nullptr)
          response.children.push_back(reference_to(item.object, resource_.answer->name));
      }
    });
    for (const Remark& remark : all) {
      response.add("Exceptions_Response_Data")
          .add("Exceptions_Data")
          .add("Exception_Data")
          .children = {
          {"Classification", kClassifications[static_cast<std::size_t>(remark.answer)]},
          {"Message", remark.complaint.message}};
    }
    return response;
  }

  /// A record's position in the call; or, where a call holds one record, that of its line.
  [[nodiscard]] std::size_t line_of(const Complaint& complaint) const {
    const std::vector<deliver::Step> path = deliver::steps_of(complaint.xpath);
    if (resource_.data->repeats()) return path[0].index;
    const wsdl::Element* line =
        path.size() > 1 ? resource_.data->type->find(path[1].name) : nullptr;
    return line != nullptr && line->repeats() && line->type->is_group() ? path[1].index : 0;
  }

  Xml run_import() {
    Store::Import import{false, context_.only_validates, {}};
    Xml response;
    context_.store.transaction([&] {
      for (Item& item : items_) {
        for (const Remark& remark : item.remarks)
          import.notes.push_back({line_of(remark.complaint),
                                  remark.answer == Objection::warning ? "Warning" : "Error",
                                  remark.complaint.message});
        if (item.object.is_in_error || context_.only_validates) continue;
        context_.store.save(item.object);
        if (!resource_.data->repeats())
          response.children.push_back(reference_to(item.object, "Header_Instance_Reference"));
      }
      response.children.push_back(
          wsdl::reference("Import_Process_Reference", "WID",
                          context_.store.start_import(import, context_.tenant.import_polls)));
    });
    return response;
  }

  const Context& context_;
  const wsdl::Operation& operation_;
  const wsdl::Resource& resource_;
  const Xml& request_;
  std::string xpath_;
  std::vector<Item> items_;
};

}  // namespace

Xml reference_to(const Object& object, const std::string& name) {
  Xml reference = wsdl::reference(name, "WID", object.wid);
  for (const absl::string_view type : absl::StrSplit(object.id_types, ' ', absl::SkipEmpty())) {
    if (!object.id.empty()) reference.add("ID", object.id).add_attribute("type", std::string(type));
  }
  return reference;
}

Xml save(const Context& context, const wsdl::Operation& operation, const wsdl::Resource& resource,
         const Xml& request) {
  return Saving(context, operation, resource, request).run();
}

}  // namespace flatproof::mock

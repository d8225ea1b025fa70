#include "deliver/request.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "deliver/digest.hpp"
#include "value/references.hpp"
#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

using wsdl::Part;
using wsdl::Type;

/// Ledgers store digests of this, so it can never change.
std::string canonical(const Xml& element, const Type& type) {
  Names parts;
  for (const Xml& child : element.children) {
    const std::string inner = canonical(child, *type.find(child.name)->type);
    parts.push_back(fmt::format("{}({})", child.name, inner));
  }
  std::ranges::sort(parts);
  const bool is_number = type.value && type.value->kind == spec::Target::Kind::decimal;
  const std::string text =
      is_number ? to_string(spec::shortest(parse_number(element.text))) : element.text;
  return fmt::format("{}:{}{}", text.size(), text, fmt::join(parts, ""));
}

/// The element at a path. What is not there yet is put where the schema wants it.
Xml& place(Xml& parent, const Type& type, std::string_view path) {
  const std::size_t slash = path.find('/');
  const wsdl::Element& element = *type.find(path.substr(0, slash));
  auto at = std::ranges::find_if(parent.children,
                                 [&](const Xml& each) { return type.find(each.name) >= &element; });
  if (at == parent.children.end() || at->name != element.name)
    at = parent.children.insert(at, {.name = element.name, .is_attribute = element.is_attribute});
  return slash == std::string_view::npos ? *at : place(*at, *element.type, path.substr(slash + 1));
}

}  // namespace

Request::Request(const wsdl::Mapping& mapping, const StagedRecord& record)
    : mapping_(&mapping), xml_{mapping.request.element->name}, origins_{{record.rows[0].number}} {
  add_parts(xml_, mapping.request, record.rows);
}

const std::string& Request::value(wsdl::SourceId source, const StagedRow& row) const {
  static const std::string blank;
  if (const auto& constant = mapping_->sources[source].constant) return *constant;
  const auto found = std::ranges::find(row.values, source, [](auto& each) { return each.first; });
  return found == row.values.end() ? blank : found->second;
}

std::uint32_t Request::tag(const StagedRow& row, const Part& part,
                           std::optional<wsdl::SourceId> source) {
  origins_.push_back({row.number, &part, source});
  return to_u32(origins_.size() - 1);
}

void Request::add_reference(Xml& parent, const Part& part, const StagedRow& row,
                            const ObjectId& object) {
  Xml& made =
      parent.children.emplace_back(wsdl::reference(part.element->name, object.type, object.id));
  Xml& id = made.children[0];
  made.tag = id.tag = id.children[0].tag = tag(row, part, part.source);
  if (!part.parent_id || value(*part.parent_id, row).empty()) return;
  id.add_attribute("parent_type", part.parent_type).tag = made.tag;
  id.add_attribute("parent_id", value(*part.parent_id, row)).tag = tag(row, part, part.parent_id);
}

/// `rows` starts with the row that gives the values, and goes on with those that belong to it.
/// Returns whether that row gave any.
bool Request::add_part(Xml& parent, const Part& part, Rows rows) {
  const StagedRow& row = rows[0];
  const std::string_view text = part.source ? std::string_view(value(*part.source, row)) : "";
  bool is_filled = !text.empty() && !mapping_->sources[*part.source].constant;
  if (part.source && part.element->type->is_reference()) {
    if (text.empty()) return false;
    const Names& types = mapping_->sources[*part.source].conversion->id_types;
    if (types.empty()) add_reference(parent, part, row, {part.id_type, std::string(text)});
    const References entries = types.empty() ? References() : references_in(text);
    for (const Reference& entry : entries.value_or(std::vector<Reference>())) {
      const auto type = std::ranges::find_if(
          types, [&](auto& each) { return equal_ignoring_case(each, entry.type); });
      add_reference(parent, part, row, {*type, std::string(entry.id)});
    }
    return is_filled;
  }
  Xml made{part.element->name,
           std::string(text),
           {},
           part.element->is_attribute,
           tag(row, part, part.source)};
  is_filled |= add_parts(made, part, rows);
  if (is_filled || !part.is_optional) parent.children.push_back(std::move(made));
  return is_filled;
}

bool Request::add_parts(Xml& parent, const Part& group, Rows rows) {
  bool is_filled = false;
  for (const Part& part : group.parts) {
    if (!part.is_per_row) {
      is_filled |= add_part(parent, part, rows);
      continue;
    }
    const auto next = [&](Rows::iterator from) {
      return std::ranges::find(from, rows.end(), part.table, &StagedRow::table);
    };
    for (auto row = next(rows.begin()); row != rows.end();) {
      const auto end = next(row + 1);
      add_part(parent, part, {row, end});
      row = end;
    }
  }
  return is_filled;
}

const Xml* Request::data() const {
  return mapping_->saves_one_object() ? xml_.find(mapping_->resource.data->name) : nullptr;
}

std::string Request::content() const {
  // What is around one object, such as the name of a batch, only says how it is sent.
  const Xml* own = data();
  const auto update = stated_reference();
  return digest((own != nullptr ? canonical(*own, *mapping_->resource.data->type)
                                : canonical(xml_, *mapping_->request.element->type)) +
                (update ? update->id : ""));
}

std::optional<ObjectId> Request::stated_reference() const {
  const wsdl::Element* element = mapping_->resource.reference;
  const Xml* stated = element != nullptr ? xml_.find(element->name) : nullptr;
  if (stated == nullptr) return std::nullopt;
  return ObjectId{stated->text_at("ID/type"), stated->text_at("ID")};
}

const std::string& Request::stated_id() const {
  static const Xml nothing;
  const Xml* own = data();
  return (own != nullptr ? *own : nothing).text_at(mapping_->resource.id_path);
}

Xml Request::to_send(const std::optional<ObjectId>& update, const std::string& id) const {
  const wsdl::Resource& resource = mapping_->resource;
  const Type& type = *mapping_->request.element->type;
  Xml sent = xml_;
  if (update)
    place(sent, type, resource.reference->name) =
        wsdl::reference(resource.reference->name, update->type, update->id);
  if (update || stated_reference()) {
    std::erase_if(sent.children, [](const Xml& each) { return each.name == "Add_Only"; });
    return sent;
  }
  if (resource.add_only != nullptr && sent.find("Add_Only") == nullptr)
    place(sent, type, "Add_Only").text = "true";
  if (!id.empty()) place(sent, type, resource.data->name + "/" + resource.id_path).text = id;
  return sent;
}

}  // namespace flatproof::deliver

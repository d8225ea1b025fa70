#include "mock/validator.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <libxml/tree.h>
#include <libxml/xmlschemas.h>

#include "mock/answers.hpp"
#include "mock/scrutiny.hpp"
#include "value/text.hpp"

namespace flatproof::mock {
namespace {

using wsdl::Element;

constexpr std::size_t kMostComplaints = 10'000;

const xmlChar* bytes(const char* text) { return reinterpret_cast<const xmlChar*>(text); }
std::string_view chars(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

std::string owned(xmlChar* text) {
  std::string copy(text != nullptr ? chars(text) : "");
  xmlFree(text);
  return copy;
}

/// The first child element of that name, or of any if it is empty.
xmlNode* child_of(xmlNode* parent, std::string_view name) {
  xmlNode* child = xmlFirstElementChild(parent);
  while (child != nullptr && !name.empty() && chars(child->name) != name)
    child = xmlNextElementSibling(child);
  return child;
}

/// Turns Workday's enumerations into the facets that a validator knows, and drops the prose.
void make_standard(xmlNode* node) {
  xmlNode* annotation = child_of(node, "annotation");
  xmlNode* first =
      chars(node->name) == "restriction" ? child_of(child_of(annotation, "appinfo"), "") : nullptr;
  for (xmlNode* each = first; each != nullptr; each = xmlNextElementSibling(each)) {
    if (chars(each->name) != "enumeration") continue;
    xmlNewProp(xmlNewChild(node, node->ns, bytes("enumeration"), nullptr), bytes("value"),
               bytes(owned(xmlGetProp(each, bytes("value"))).c_str()));
  }
  xmlUnlinkNode(annotation);
  xmlFreeNode(annotation);
  for (xmlNode* child = xmlFirstElementChild(node); child != nullptr;
       child = xmlNextElementSibling(child))
    make_standard(child);
}

class Hearing {
 public:
  Hearing(xmlNode* payload, const Element& request) : payload_(payload), request_(request) {}

  void hear(const xmlError& error) {
    auto* node = static_cast<xmlNode*>(error.node);
    if (node != nullptr && node->type != XML_ELEMENT_NODE) node = node->parent;
    if (node == nullptr) node = payload_;
    if (complaints.size() == kMostComplaints || is_long_decimal(error, node)) return;
    const std::string ours = error.code == XML_SCHEMAV_ELEMENT_CONTENT ? about_content(node) : "";
    const std::string space =
        fmt::format("{{{}}}", payload_->ns != nullptr ? chars(payload_->ns->href) : "");
    complaints.push_back(
        {ours.empty() ? absl::StrReplaceAll(std::string(trim(error.message)), {{space, ""}}) : ours,
         xpath_of(node)});
  }

  std::vector<deliver::Complaint> complaints;

 private:
  /// Null for an element that the schema does not have there.
  [[nodiscard]] const Element* declaration_of(const xmlNode* node) const {
    if (node == payload_) return &request_;
    const Element* parent = declaration_of(node->parent);
    return parent != nullptr ? parent->type->find(chars(node->name)) : nullptr;
  }

  [[nodiscard]] std::string xpath_of(const xmlNode* node) const {
    std::size_t index = 1;
    for (const xmlNode* other = node->prev; other != nullptr; other = other->prev)
      index += static_cast<std::size_t>(other->type == XML_ELEMENT_NODE &&
                                        xmlStrEqual(other->name, node->name) != 0);
    return xpath_to(node == payload_ ? "" : xpath_of(node->parent), std::string(chars(node->name)),
                    index);
  }

  /// libxml2 takes no decimal of more than 24 digits, though Workday's amounts have 26.
  [[nodiscard]] bool is_long_decimal(const xmlError& error, xmlNode* node) const {
    const Element* element =
        error.code == XML_SCHEMAV_CVC_DATATYPE_VALID_1_2_1 ? declaration_of(node) : nullptr;
    const auto* target =
        element != nullptr && element->type->value ? &*element->type->value : nullptr;
    return target != nullptr && target->kind == spec::Target::Kind::decimal &&
           element->type->children.empty() &&
           target->holds(parse_number(trim(owned(xmlNodeGetContent(node)))));
  }

  /// Workday's words for an element that is missing or out of place; empty if they do not fit.
  [[nodiscard]] std::string about_content(xmlNode* node) const {
    for (xmlNode* holder : {node == payload_ ? nullptr : node->parent, node}) {
      const Element* element = holder != nullptr ? declaration_of(holder) : nullptr;
      if (element == nullptr || declaration_of(node) == nullptr) continue;
      for (const Element& child : element->type->children) {
        if (child.is_required && child.choice == 0 && !child.is_attribute &&
            child_of(holder, child.name) == nullptr)
          return missing_element(child.name, element->name);
      }
    }
    if (node == payload_ ||
        (declaration_of(node) != nullptr && declaration_of(node)->type->is_group()))
      return {};
    return fmt::format("Invalid Subelement {}-{} for element {}", chars(node->name),
                       node->ns != nullptr ? chars(node->ns->href) : "", chars(node->parent->name));
  }

  xmlNode* payload_;
  const Element& request_;
};

}  // namespace

Validator::Validator(const wsdl::XmlDocument& wsdl)
    : document_(xmlNewDoc(bytes("1.0")), xmlFreeDoc) {
  auto* document = static_cast<xmlDoc*>(document_.get());
  xmlNode* original = child_of(
      child_of(xmlDocGetRootElement(static_cast<xmlDoc*>(wsdl.native.get())), "types"), "schema");
  xmlNode* schema = xmlDocCopyNode(original, document, 1);
  xmlDocSetRootElement(document, schema);
  // The names of types have prefixes that only the elements around the schema declare.
  for (const xmlNode* outer = original->parent; outer->type == XML_ELEMENT_NODE;
       outer = outer->parent) {
    for (const xmlNs* space = outer->nsDef; space != nullptr; space = space->next)
      xmlNewNs(schema, space->href, space->prefix);
  }
  for (const char* kind : {"import", "include", "redefine"}) {
    if (child_of(schema, kind) != nullptr)
      throw Error(
          fmt::format("its schema has an {}, and flatproof loads nothing that a WSDL names", kind));
  }
  make_standard(schema);

  std::string complaint;
  const std::unique_ptr<xmlSchemaParserCtxt, decltype(&xmlSchemaFreeParserCtxt)> parser(
      xmlSchemaNewDocParserCtxt(document), xmlSchemaFreeParserCtxt);
  xmlSchemaSetParserStructuredErrors(
      parser.get(),
      [](void* into, auto* error) { *static_cast<std::string*>(into) = trim(error->message); },
      &complaint);
  schema_.reset(xmlSchemaParse(parser.get()), xmlSchemaFree);
  if (!schema_) throw Error("its schema is not valid: " + complaint);
}

std::vector<deliver::Complaint> Validator::validate(const wsdl::XmlDocument& envelope,
                                                    const Element& request) const {
  xmlNode* payload = child_of(
      child_of(xmlDocGetRootElement(static_cast<xmlDoc*>(envelope.native.get())), "Body"), "");
  Hearing hearing(payload, request);
  const std::unique_ptr<xmlSchemaValidCtxt, decltype(&xmlSchemaFreeValidCtxt)> context(
      xmlSchemaNewValidCtxt(static_cast<xmlSchema*>(schema_.get())), xmlSchemaFreeValidCtxt);
  xmlSchemaSetValidStructuredErrors(
      context.get(), [](void* self, auto* error) { static_cast<Hearing*>(self)->hear(*error); },
      &hearing);
  if (xmlSchemaValidateOneElement(context.get(), payload) < 0)
    throw Error("libxml2 could not validate the request");
  return std::move(hearing.complaints);
}

}  // namespace flatproof::mock

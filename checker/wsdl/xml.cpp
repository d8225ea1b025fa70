#include "wsdl/xml.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <libxml/parser.h>
#include <libxml/tree.h>

#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof::wsdl {
namespace {

const char* chars(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

std::string text_in(const xmlNode* first) {
  std::string text;
  for (const xmlNode* node = first; node != nullptr; node = node->next) {
    if (node->type == XML_TEXT_NODE) text += chars(node->content);
  }
  return text;
}

Xml tree_of(xmlNode* element) {
  Xml tree{chars(element->name), text_in(element->children)};
  for (const xmlAttr* each = element->properties; each != nullptr; each = each->next)
    tree.add_attribute(chars(each->name), text_in(each->children));
  for (xmlNode* child = xmlFirstElementChild(element); child != nullptr;
       child = xmlNextElementSibling(child)) {
    tree.text.clear();  // It was only indentation.
    tree.children.push_back(tree_of(child));
  }
  return tree;
}

/// Stops once `visit` returns true.
template <typename Visit>
bool walk(const Xml& from, std::string_view path, Visit visit) {
  const std::size_t slash = path.find('/');
  return std::ranges::any_of(from.children, [&](const Xml& child) {
    if (child.name != path.substr(0, slash)) return false;
    return slash == std::string_view::npos ? visit(child)
                                           : walk(child, path.substr(slash + 1), visit);
  });
}

}  // namespace

const Xml* Xml::find(std::string_view path) const {
  const Xml* first = nullptr;
  walk(*this, path, [&](const Xml& each) { return (first = &each) != nullptr; });
  return first;
}

std::vector<const Xml*> Xml::find_all(std::string_view path) const {
  std::vector<const Xml*> all;
  walk(*this, path, [&](const Xml& each) {
    all.push_back(&each);
    return false;
  });
  return all;
}

const std::string& Xml::text_at(std::string_view path) const {
  static const std::string none;
  const Xml* found = find(path);
  return found != nullptr ? found->text : none;
}

Xml& Xml::add(std::string child, std::string content) {
  return children.emplace_back(Xml{std::move(child), std::move(content)});
}

Xml& Xml::add_attribute(std::string attribute, std::string content) {
  return children.emplace_back(Xml{std::move(attribute), std::move(content), {}, true});
}

Xml reference(std::string name, std::string id_type, std::string id) {
  Xml made{std::move(name)};
  made.add("ID", std::move(id)).add_attribute("type", std::move(id_type));
  return made;
}

void append_escaped(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const char32_t c = take_character(text);
    // A parser would turn raw line ends and tabs into other white space.
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\t' || c == '\n' || c == '\r') {
      out += fmt::format("&#{};", std::uint32_t{c});
    } else {
      const bool is_lacking = c < ' ' || c == 0xFFFE || c == 0xFFFF || c == kInvalidCharacter;
      append_character(out, is_lacking ? U'\uFFFD' : c);
    }
  }
}

void append_xml(std::string& out, const Xml& element) {
  out.append("<wd:").append(element.name);
  for (const Xml& child : element.children) {
    if (!child.is_attribute) continue;
    append_escaped(out.append(" wd:").append(child.name).append("=\""), child.text);
    out += '"';
  }
  append_escaped(out += '>', element.text);
  for (const Xml& child : element.children) {
    if (!child.is_attribute) append_xml(out, child);
  }
  out.append("</wd:").append(element.name) += '>';
}

XmlDocument::XmlDocument(std::string_view bytes) {
  [[maybe_unused]] static const bool is_ready = (xmlInitParser(), true);
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  // Entities are declared only there, so stopping at it rules out external ones and bombs alike.
  parser->sax->internalSubset = [](void* context, const xmlChar*, const xmlChar*, const xmlChar*) {
    xmlStopParser(static_cast<xmlParserCtxt*>(context));
  };
  constexpr int kOptions = XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NOERROR |
                           XML_PARSE_NOWARNING | XML_PARSE_COMPACT;
  document_.reset(xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()),
                                    nullptr, nullptr, kOptions),
                  xmlFreeDoc);
  if (parser->errNo == XML_ERR_USER_STOP) throw Error("it has a DOCTYPE, which SOAP forbids");
  if (!document_) {
    const xmlError& error = parser->lastError;
    throw Error(fmt::format("it is not XML: line {}: {}", error.line,
                            trim(error.message != nullptr ? error.message : "it is empty")));
  }
}

Xml XmlDocument::tree() const {
  return tree_of(xmlDocGetRootElement(static_cast<xmlDoc*>(native())));
}

}  // namespace flatproof::wsdl

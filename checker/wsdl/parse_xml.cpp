// Our tree is built from the parser's events. Building libxml2's first doubles the time that a WSDL
// takes.
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include "value/error.hpp"
#include "value/text.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::wsdl {
namespace {

constexpr std::size_t kDeepest = 256;

const char* chars(const xmlChar* text) { return reinterpret_cast<const char*>(text); }

struct Builder {
  bool builds_native;
  std::vector<Xml> open{1};  // under a holder for the root
  const char* refusal = nullptr;
};

Builder& builder_of(void* parser) {
  return *static_cast<Builder*>(static_cast<xmlParserCtxt*>(parser)->_private);
}

void refuse(void* parser, const char* why) {
  builder_of(parser).refusal = why;
  xmlStopParser(static_cast<xmlParserCtxt*>(parser));
}

void start_element(void* parser, const xmlChar* name, const xmlChar* prefix, const xmlChar* uri,
                   int space_count, const xmlChar** spaces, int attribute_count, int defaulted,
                   const xmlChar** attributes) {
  Builder& builder = builder_of(parser);
  if (builder.open.size() > kDeepest) return refuse(parser, "it is nested more than 256 deep");
  if (builder.builds_native)
    xmlSAX2StartElementNs(parser, name, prefix, uri, space_count, spaces, attribute_count,
                          defaulted, attributes);
  Xml& element = builder.open.emplace_back(Xml{chars(name)});
  element.children.reserve(attribute_count);
  // Each is five pointers: name, prefix, URI, and the two ends of a value in which `&` is still
  // escaped.
  for (const xmlChar** each = attributes; attribute_count-- > 0; each += 5) {
    std::string& value =
        element.add_attribute(chars(each[0]), {chars(each[3]), chars(each[4])}).text;
    if (value.contains('&')) absl::StrReplaceAll({{"&#38;", "&"}}, &value);
  }
}

void end_element(void* parser, const xmlChar* name, const xmlChar* prefix, const xmlChar* uri) {
  Builder& builder = builder_of(parser);
  if (builder.builds_native) xmlSAX2EndElementNs(parser, name, prefix, uri);
  Xml element = std::move(builder.open.back());
  builder.open.pop_back();
  builder.open.back().text.clear();  // It was only indentation.
  builder.open.back().children.push_back(std::move(element));
}

void add_text(void* parser, const xmlChar* text, int size) {
  Builder& builder = builder_of(parser);
  if (builder.builds_native) xmlSAX2Characters(parser, text, size);
  Xml& element = builder.open.back();
  if (element.children.empty() || element.children.back().is_attribute)
    element.text.append(chars(text), size);
}

Xml parse(std::string_view bytes, std::shared_ptr<void>* native) {
  [[maybe_unused]] static const bool is_ready = (xmlInitParser(), true);
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  Builder builder{native != nullptr};
  parser->_private = &builder;
  xmlSAXHandler& events = *parser->sax;
  events.startElementNs = start_element;
  events.endElementNs = end_element;
  events.characters = events.ignorableWhitespace = events.cdataBlock = add_text;
  // Entities are declared only there, so stopping at it rules out external ones and bombs alike.
  events.internalSubset = [](void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
    refuse(self, "it has a DOCTYPE, which SOAP forbids");
  };
  std::shared_ptr<void> document(
      xmlCtxtReadMemory(
          parser.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr,
          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_COMPACT),
      xmlFreeDoc);
  if (builder.refusal != nullptr) throw Error(builder.refusal);
  if (!document || builder.open[0].children.empty()) {
    const xmlError& error = parser->lastError;
    throw Error(fmt::format("it is not XML: line {}: {}", error.line,
                            trim(error.message != nullptr ? error.message : "it is empty")));
  }
  if (native != nullptr) *native = std::move(document);
  return std::move(builder.open[0].children[0]);
}

}  // namespace

Xml parse_xml(std::string_view bytes) { return parse(bytes, nullptr); }

XmlDocument::XmlDocument(std::string_view bytes) : tree(parse(bytes, &native)) {}

}  // namespace flatproof::wsdl

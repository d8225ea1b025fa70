#include "wsdl/xml.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::wsdl {
namespace {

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

std::string escaped(std::string_view text) {
  std::string out;
  append_escaped(out, text);
  return out;
}

}  // namespace flatproof::wsdl

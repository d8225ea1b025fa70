#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace flatproof::wsdl {

/// An element or an attribute, by its local name. Workday's messages are all in one namespace.
struct Xml {
  std::string name{};
  std::string text{};
  std::vector<Xml> children{};
  bool is_attribute = false;
  std::uint32_t tag = 0;  // its maker's note, such as where the value came from

  /// The first at a path such as `Response_Data/Page`; null if there is none.
  [[nodiscard]] const Xml* find(std::string_view path) const;
  [[nodiscard]] std::vector<const Xml*> find_all(std::string_view path) const;

  /// Empty if there is none.
  [[nodiscard]] const std::string& text_at(std::string_view path) const;

  /// The result lasts until the next is added.
  Xml& add(std::string child, std::string content = {});
  Xml& add_attribute(std::string attribute, std::string content);
};

/// A Workday reference with one ID.
[[nodiscard]] Xml reference(std::string name, std::string id_type, std::string id);

/// Appends the element, with `wd:` before every name.
void append_xml(std::string& out, const Xml& element);

/// Appends text that must stay text. A character that XML lacks becomes U+FFFD.
void append_escaped(std::string& out, std::string_view text);
[[nodiscard]] std::string escaped(std::string_view text);

/// Nothing outside a document is ever loaded, and one with a DOCTYPE is refused. Throws `Error`,
/// with no place, if it is not XML.
[[nodiscard]] Xml parse_xml(std::string_view bytes);

/// The same, with libxml2's own tree as well.
struct XmlDocument {
  explicit XmlDocument(std::string_view bytes);

  std::shared_ptr<void> native;  // an `xmlDoc`, for a validator
  Xml tree;
};

}  // namespace flatproof::wsdl

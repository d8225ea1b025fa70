#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "spec/conversion.hpp"
#include "spec/loading.hpp"
#include "wsdl/xml.hpp"

// A Workday WSDL as a model: its operations, and the elements that they take and give.
namespace flatproof::wsdl {

struct Type;

/// An element or an attribute, at its place in a type.
struct Element {
  static constexpr std::uint32_t kUnbounded = ~0U;

  std::string name;
  const Type* type = nullptr;
  bool is_attribute = false;
  bool is_required = false;  // in a choice: one of the choice's elements is
  std::uint32_t most = 1;
  std::uint32_t choice = 0;  // shared by elements that exclude each other; 0 for none

  [[nodiscard]] bool repeats() const { return most > 1; }
};

struct Type {
  std::optional<spec::Target> value;  // if it holds text
  std::vector<Element> children;      // elements in their order, and attributes
  std::string unsupported;            // a construct that Workday's dialect lacks, if it has one

  /// At a path of names; null if there is none.
  [[nodiscard]] const Element* find(std::string_view path) const;

  /// Whether it names an object by its IDs.
  [[nodiscard]] bool is_reference() const;

  /// Of a reference: what its `ID` takes as `type`, or as another attribute.
  [[nodiscard]] const Names& id_types(std::string_view attribute = "type") const;

  [[nodiscard]] bool is_group() const { return !value && !is_reference(); }
};

struct Operation {
  std::string name;
  Element request;
  std::optional<Element> response;

  [[nodiscard]] bool is_import() const { return name.starts_with("Import_"); }

  /// What it is about, without its verb: `Cost_Center`.
  [[nodiscard]] std::string noun() const { return name.substr(name.find('_') + 1); }
};

class Service {
 public:
  /// Throws `Error`, with no place, if it is no WSDL.
  explicit Service(const Xml& wsdl);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service() = default;

  std::string name;       // as in its URL
  std::string version;    // with its `v`
  std::string xml_space;  // the namespace of its messages
  std::vector<Operation> operations;

  [[nodiscard]] const Operation* find(std::string_view operation) const;
  [[nodiscard]] const Operation& operation_named(const spec::Node& wanted) const;

  /// Those of all its references, sorted.
  [[nodiscard]] Names id_types() const;

  /// Whether any message has an element of this name, in `parent` unless that is empty.
  [[nodiscard]] bool has_element(const std::string& parent, const std::string& element) const;

 private:
  std::deque<Type> types_;
};

/// The text of a WSDL file, plain or gzipped. Throws `Error`, with no place.
[[nodiscard]] std::string read_wsdl(const std::string& path, const spec::Overlay& overlay = {});

/// The service in the file that a key names. A mistake is reported at that key.
[[nodiscard]] std::shared_ptr<const Service> load_service(const spec::Node& file,
                                                          const spec::Overlay& overlay);

}  // namespace flatproof::wsdl

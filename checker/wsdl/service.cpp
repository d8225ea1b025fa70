#include "wsdl/service.hpp"

#include <algorithm>
#include <set>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

namespace flatproof::wsdl {
namespace {

using Kind = spec::Target::Kind;
using ByName = absl::flat_hash_map<std::string_view, const Xml*>;

std::string_view local(std::string_view name) { return name.substr(name.find(':') + 1); }

ByName by_name(const Xml& parent, std::initializer_list<const char*> kinds) {
  ByName all;
  for (const char* kind : kinds) {
    for (const Xml* each : parent.find_all(kind)) all[each->text_at("name")] = each;
  }
  return all;
}

const Xml& declared(const ByName& all, std::string_view name) {
  const auto entry = all.find(local(name));
  if (entry == all.end()) throw Error(fmt::format("it uses `{}`, but does not declare it", name));
  return *entry->second;
}

std::optional<std::uint32_t> figure_at(const Xml& node, std::string_view path) {
  const std::string& text = node.text_at(path);
  std::uint32_t figure = Element::kUnbounded;
  return text == "unbounded" || absl::SimpleAtoi(text, &figure) ? std::optional(figure)
                                                                : std::nullopt;
}

std::optional<spec::Target> built_in(std::string_view name) {
  constexpr std::array kNames{"string",  "boolean", "date",        "dateTime",
                              "decimal", "time",    "base64Binary"};
  if (name == "integer") return spec::Target{.kind = Kind::decimal, .places = 0};
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return spec::Target{static_cast<Kind>(found - kNames.begin())};
}

void restrict(Type& type, const Xml& restriction) {
  if (!type.value) return;
  spec::Target& target = *type.value;
  Names allowed;
  // Workday's are in annotations, where no ordinary validator looks.
  for (const char* path : {"annotation/appinfo/enumeration/value", "enumeration/value"}) {
    for (const Xml* value : restriction.find_all(path)) allowed.push_back(value->text);
  }
  if (!allowed.empty()) target.allowed = std::move(allowed);
  if (const auto size = figure_at(restriction, "maxLength/value")) target.max_size = size;
  target.digits =
      std::min(target.digits, figure_at(restriction, "totalDigits/value").value_or(~0U));
  target.places =
      std::min(target.places, figure_at(restriction, "fractionDigits/value").value_or(~0U));
  if (const Decimal least = parse_number(restriction.text_at("minInclusive/value")); least.exact())
    target.least = least;
  for (const char* facet :
       {"pattern", "length", "minLength", "maxInclusive", "minExclusive", "maxExclusive"}) {
    if (restriction.find(facet) != nullptr) type.unsupported = facet;
  }
}

class SchemaReader {
 public:
  SchemaReader(const Xml& schema, std::deque<Type>& types)
      : named_(by_name(schema, {"complexType", "simpleType"})),
        elements_(by_name(schema, {"element"})),
        attributes_(by_name(schema, {"attribute"})),
        types_(types) {}

  Element global(std::string_view name) {
    Element made = element(declared(elements_, name));
    // Types refer to each other in long chains, which a queue follows with no recursion.
    while (!unread_.empty()) {
      const auto [type, node] = unread_.back();
      unread_.pop_back();
      read(*type, *node, 0);
    }
    return made;
  }

 private:
  static constexpr int kLongestDerivation = 32;

  const Type* type_at(const Xml& node) {
    const auto [entry, is_new] = read_.try_emplace(&node);
    if (is_new) unread_.emplace_back(entry->second = &types_.emplace_back(), &node);
    return entry->second;
  }

  const Type* type_of(const Xml& node) {
    for (const char* kind : {"complexType", "simpleType"}) {
      if (const Xml* inner = node.find(kind)) return type_at(*inner);
    }
    const std::string_view name =
        node.find("type") != nullptr ? local(node.text_at("type")) : "string";
    if (const auto entry = named_.find(name); entry != named_.end()) return type_at(*entry->second);
    const auto [entry, is_new] = built_in_.try_emplace(name);
    if (is_new) inherit(*(entry->second = &types_.emplace_back()), name, 0);
    return entry->second;
  }

  Element element(const Xml& node) {
    const bool is_attribute = node.name == "attribute";
    const std::string& ref = node.text_at("ref");
    const Xml& own = ref.empty() ? node : declared(is_attribute ? attributes_ : elements_, ref);
    return {own.text_at("name"), type_of(own), is_attribute,
            is_attribute ? node.text_at("use") == "required" : node.text_at("minOccurs") != "0",
            figure_at(node, "maxOccurs").value_or(1)};
  }

  void inherit(Type& type, std::string_view base, int depth) {
    if (depth > kLongestDerivation) throw Error(fmt::format("`{}` is derived from itself", base));
    if (const auto entry = named_.find(base); entry != named_.end())
      return read(type, *entry->second, depth + 1);
    type.value = built_in(base);
    if (!type.value) type.unsupported = base;
  }

  void read_choice(Type& type, const Xml& choice, int depth) {
    const std::size_t first = type.children.size();
    read(type, choice, depth);
    const auto branches = std::span(type.children).subspan(first);
    const bool is_required =
        choice.text_at("minOccurs") != "0" && std::ranges::all_of(branches, &Element::is_required);
    for (Element& branch : branches) {
      branch.choice = to_u32(first + 1);
      branch.is_required = is_required;
    }
    if (choice.find("sequence") != nullptr || choice.find("choice") != nullptr ||
        figure_at(choice, "maxOccurs") > 1U)
      type.unsupported = "a choice that repeats or nests";
  }

  void read(Type& type, const Xml& node, int depth) {
    for (const Xml& part : node.children) {
      const std::string& kind = part.name;
      if (part.is_attribute || kind == "annotation" || kind.starts_with("any")) continue;
      if (kind == "element" || kind == "attribute") {
        type.children.push_back(element(part));
      } else if (kind == "choice") {
        read_choice(type, part, depth);
      } else if (kind == "restriction") {
        inherit(type, local(part.text_at("base")), depth);
        restrict(type, part);
      } else if (kind == "extension" || kind == "sequence" || kind.ends_with("Content")) {
        if (kind == "extension") inherit(type, local(part.text_at("base")), depth);
        read(type, part, depth);
      } else {
        type.unsupported = kind;
      }
    }
  }

  ByName named_;
  ByName elements_;
  ByName attributes_;
  std::deque<Type>& types_;
  absl::flat_hash_map<const Xml*, Type*> read_;
  absl::flat_hash_map<std::string_view, Type*> built_in_;
  std::vector<std::pair<Type*, const Xml*>> unread_;
};

}  // namespace

const Element* Type::find(std::string_view path) const {
  const std::size_t slash = path.find('/');
  const auto child = std::ranges::find(children, path.substr(0, slash), &Element::name);
  if (child == children.end()) return nullptr;
  return slash == std::string_view::npos ? &*child : child->type->find(path.substr(slash + 1));
}

bool Type::is_reference() const {
  const Element* id = find("ID");
  return id != nullptr && id->type->value && id->type->find("type") != nullptr;
}

const Names& Type::id_types(std::string_view attribute) const {
  static const Names none;
  const Element* kinds = is_reference() ? find("ID")->type->find(attribute) : nullptr;
  return kinds != nullptr && kinds->type->value ? kinds->type->value->allowed : none;
}

Service::Service(const Xml& wsdl) {
  const Xml* schema = wsdl.find("types/schema");
  if (wsdl.name != "definitions" || schema == nullptr)
    throw Error("it is XML, but no WSDL with a schema in it",
                "save the service's URL with ?wsdl at its end");
  name = wsdl.text_at(wsdl.find("name") != nullptr ? "name" : "service/port/name");
  xml_space = schema->text_at("targetNamespace");
  const ByName attributes = by_name(*schema, {"attribute"});
  if (attributes.contains("version")) version = attributes.at("version")->text_at("fixed");
  if (version.empty()) throw Error("it has no `version` attribute, as every Workday WSDL does");

  SchemaReader reader(*schema, types_);
  const ByName messages = by_name(wsdl, {"message"});
  const auto element_of = [&](const Xml& operation, const char* path) -> std::optional<Element> {
    const Xml* message = operation.find(path);
    const Xml* part =
        message != nullptr ? declared(messages, message->text).find("part/element") : nullptr;
    return part != nullptr ? std::optional(reader.global(part->text)) : std::nullopt;
  };
  for (const Xml* each : wsdl.find_all("portType/operation")) {
    if (const auto request = element_of(*each, "input/message"))
      operations.push_back({each->text_at("name"), *request, element_of(*each, "output/message")});
  }
}

const Operation* Service::find(std::string_view operation) const {
  const auto found = std::ranges::find(operations, operation, &Operation::name);
  return found == operations.end() ? nullptr : &*found;
}

Names Service::id_types() const {
  std::set<std::string> all;
  for (const Type& type : types_) {
    for (const char* attribute : {"type", "parent_type"})
      all.insert(type.id_types(attribute).begin(), type.id_types(attribute).end());
  }
  return {all.begin(), all.end()};
}

bool Service::has_element(const std::string& parent, const std::string& element) const {
  const std::string path = parent.empty() ? element : parent + "/" + element;
  return std::ranges::any_of(types_, [&](const Type& type) { return type.find(path) != nullptr; });
}

const Operation& Service::operation_named(const spec::Node& wanted) const {
  Names names;
  for (const Operation& each : operations) names.push_back(each.name);
  return operations[wanted.index_in(names, "operation")];
}

}  // namespace flatproof::wsdl

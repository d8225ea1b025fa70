#include <nlohmann/json.hpp>

#include "spec/node.hpp"

namespace flatproof::spec {
namespace {

constexpr int kDeepestParameter = 8;

Node convert(const nlohmann::json& value, const Node& source, int depth) {
  if (depth > kDeepestParameter) source.fail("the JSON is nested too deeply for a parameter");
  Node node{.place = source.place, .key = source.key, .key_place = source.place};
  if (value.is_structured()) {
    node.kind = value.is_object() ? Node::Kind::table : Node::Kind::list;
    for (const auto& entry : value.items()) {
      node.items.push_back(convert(entry.value(), source, depth + 1));
      node.items.back().key = value.is_object() ? entry.key() : "";
    }
  } else if (value.is_string()) {
    node.kind = Node::Kind::text;
    node.scalar = value.get<std::string>();
  } else if (value.is_number()) {
    node.kind = value.is_number_float() ? Node::Kind::decimal : Node::Kind::integer;
    node.scalar =
        value.is_number_float() ? spell_float(value.get<double>(), source.place) : value.dump();
  } else if (value.is_boolean()) {
    node.kind = Node::Kind::boolean;
    node.scalar = value.dump();
  } else {
    source.fail("a parameter cannot hold null");
  }
  return node;
}

}  // namespace

Node structured(const Node& parameter) {
  if (parameter.kind != Node::Kind::text) return parameter;
  const auto value = nlohmann::json::parse(parameter.scalar, nullptr, /*allow_exceptions=*/false);
  if (!value.is_discarded()) return convert(value, parameter, 0);
  if (parameter.scalar.starts_with('[') || parameter.scalar.starts_with('{')) {
    parameter.fail("the parameter is not valid JSON", "or write it as a TOML list or table");
  }
  return parameter;
}

}  // namespace flatproof::spec

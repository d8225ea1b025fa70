#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <re2/re2.h>
#include <toml++/toml.h>

#include "spec/node.hpp"

namespace flatproof::spec {
namespace {

constexpr int kDeepestValue = 32;

/// toml++ limits how deep values nest, but not how many parts a key has, and recurses through both.
void refuse_endless_keys(std::string_view source, const std::string& file) {
  constexpr std::ptrdiff_t kMostParts = 64;
  const auto has_many_dots = [](std::string_view line) {
    return std::ranges::count(line, '.') > kMostParts;
  };
  std::uint32_t number = 1;
  for (std::string_view line; !source.empty();
       source.remove_prefix(std::min(line.size() + 1, source.size())), ++number) {
    line = source.substr(0, source.find('\n'));
    if (!has_many_dots(line)) continue;
    static const RE2 key(R"((?:^|[{,\[])(?:\s*(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')\s*\.){64})");
    if (RE2::PartialMatch({line.data(), line.size()}, key))
      throw Error(Place{file, number, 1},
                  fmt::format("the key is nested more than {} deep", kDeepestValue));
  }
}

Place place_of(const toml::source_region& region, const std::string& file) {
  return {file, region.begin.line, region.begin.column};
}

Node convert(const toml::node& value, const std::string& file, int depth = 0) {
  Node node{.kind = Node::Kind::text, .place = place_of(value.source(), file)};
  if (depth > kDeepestValue)
    node.fail(fmt::format("this is nested more than {} deep", kDeepestValue));
  if (const auto* table = value.as_table()) {
    node.kind = Node::Kind::table;
    for (const auto& [key, entry] : *table) {
      Node& item = node.items.emplace_back(convert(entry, file, depth + 1));
      item.key = key.str();
      item.key_place = place_of(key.source(), file);
    }
    std::ranges::sort(node.items, {}, [](const Node& item) {
      return std::pair(item.key_place.line, item.key_place.column);
    });
  } else if (const auto* array = value.as_array()) {
    node.kind = Node::Kind::list;
    for (const toml::node& item : *array) node.items.push_back(convert(item, file, depth + 1));
  } else if (const auto* text = value.as_string()) {
    node.scalar = text->get();
  } else if (const auto* integer = value.as_integer()) {
    node.kind = Node::Kind::integer;
    node.scalar = std::to_string(integer->get());
  } else if (const auto* real = value.as_floating_point()) {
    node.kind = Node::Kind::decimal;
    node.scalar = spell_float(real->get(), node.place);
  } else if (const auto* boolean = value.as_boolean()) {
    node.kind = Node::Kind::boolean;
    node.scalar = boolean->get() ? "true" : "false";
  } else {
    node.fail("a date or time needs quotes here");
  }
  return node;
}

std::string help_for(std::string_view complaint, const std::string& file) {
  if (complaint.contains("escape sequence")) {
    return "in single quotes a backslash is plain text, as in '\\d+'";
  }
  if (!file.ends_with(".toml")) return "the spec comes first, then the files to check";
  if (complaint.contains("utf-8")) return "save the spec as UTF-8";
  return {};
}

}  // namespace

std::string spell_float(double value, const Place& place) {
  std::array<char, 400> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::fixed);
  std::string digits(buffer.data(), written.ptr);
  if (digits.size() - std::min(digits.find_first_of("123456789"), digits.size()) > 16) {
    throw Error(place, "TOML cannot hold this decimal exactly", "write it as a string, in quotes");
  }
  return digits;
}

Node parse_toml(std::string_view source, const std::string& file) {
  refuse_endless_keys(source, file);
  try {
    return convert(toml::parse(source), file);
  } catch (const toml::parse_error& error) {
    throw Error(place_of(error.source(), file),
                "not valid TOML: " + std::string(error.description()),
                help_for(error.description(), file));
  }
}

}  // namespace flatproof::spec

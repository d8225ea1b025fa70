#include "spec/node.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/core.h>
#include <fmt/format.h>

#include "value/number.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

using Kind = Node::Kind;

void expect(const Node& node, bool right, std::string_view wanted) {
  if (right) return;
  constexpr std::array kKinds{"a string",      "a whole number", "a decimal",
                              "true or false", "a list",         "a table"};
  const std::string_view found = node.kind == Kind::boolean ? std::string_view(node.scalar)
                                                            : kKinds[std::to_underlying(node.kind)];
  node.fail(node.key.empty() ? fmt::format("expected {}, not {}", wanted, found)
                             : fmt::format("`{}` must be {}, not {}", node.key, wanted, found));
}

}  // namespace

Node Node::of_text(std::string text, Place where) {
  return {.kind = Kind::text, .place = std::move(where), .scalar = std::move(text)};
}

const Node* Node::find(std::string_view name) const {
  const auto all = entries();
  const auto entry = std::ranges::find(all, name, &Node::key);
  return entry == all.end() ? nullptr : &*entry;
}

Node* Node::find(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).find(name));
}

const Node& Node::get(std::string_view name) const {
  const Node* entry = find(name);
  if (entry == nullptr) fail(fmt::format("`{}` is missing here", name));
  return *entry;
}

void Node::set(Node entry) {
  if (Node* existing = find(entry.key)) {
    *existing = std::move(entry);
  } else {
    items.push_back(std::move(entry));
  }
}

void Node::allow_only(const Names& names) const {
  for (const Node& entry : entries()) {
    if (!std::ranges::contains(names, entry.key)) {
      throw Error(entry.key_place, fmt::format("unknown key `{}`", entry.key),
                  suggestion(entry.key, names), Error::Kind::unknown_name);
    }
  }
}

const std::string& Node::text() const {
  expect(*this, kind == Kind::text, "a string");
  return scalar;
}

const std::string& Node::name() const {
  if (is_blank(text())) fail(key.empty() ? "expected a name" : fmt::format("`{}` is empty", key));
  return scalar;
}

const std::string& Node::text_or_number() const {
  expect(*this, kind != Kind::list && kind != Kind::table, "a string or a number");
  return scalar;
}

std::string Node::path() const {
  const auto joined = std::filesystem::path(place.file).parent_path() / name();
  // Findings read better without `rules/../`, but past a symbolic link that is another file.
  std::error_code ignored;
  const auto tidy = joined.lexically_normal();
  return weakly_canonical(joined, ignored) == weakly_canonical(tidy, ignored) ? tidy : joined;
}

bool Node::boolean() const {
  expect(*this, kind == Kind::boolean, "true or false");
  return scalar == "true";
}

std::uint32_t Node::integer(std::uint32_t least, std::uint32_t most) const {
  expect(*this, kind == Kind::integer, "a whole number");
  const Int128 value = decimal().units;
  if (value < least || value > most) {
    fail(fmt::format("`{}` must be from {} to {}", key, least, with_commas(most)));
  }
  return static_cast<std::uint32_t>(value);
}

Decimal Node::decimal() const {
  const Decimal value = parse_number(text_or_number());
  if (!value.exact()) fail(fmt::format("`{}` is not a plain number of up to 38 digits", scalar));
  return value;
}

std::span<const Node> Node::list() const {
  expect(*this, kind == Kind::list, "a list");
  return items;
}

std::span<const Node> Node::entries() const {
  expect(*this, kind == Kind::table, "a table");
  return items;
}

std::span<const Node> Node::one_or_list() const {
  if (kind != Kind::list) return {this, 1};
  if (items.empty()) fail(fmt::format("`{}` is an empty list", key));
  return items;
}

std::span<const Node> Node::list_at(std::string_view name) const {
  const Node* entry = find(name);
  if (entry == nullptr) return {};
  if (entry->kind == Kind::table) {
    entry->fail(fmt::format("`{}` must be a list, not a table", name),
                fmt::format("an entry of a list is headed by double brackets: [[{}]]", name));
  }
  return entry->list();
}

bool Node::flag(std::string_view name) const {
  const Node* entry = find(name);
  return entry != nullptr && entry->boolean();
}

std::string spelled(const Node& node, bool in_order) {
  if (node.kind == Kind::text) return toml_string(node.scalar);
  if (node.kind != Kind::list && node.kind != Kind::table) return node.scalar;
  Names items;
  for (const Node& item : node.items)
    items.push_back((node.kind == Kind::table ? item.key + " = " : "") + spelled(item, in_order));
  if (in_order && node.kind == Kind::table) std::ranges::sort(items);
  return node.kind == Kind::list ? fmt::format("[{}]", fmt::join(items, ", "))
                                 : fmt::format("{{ {} }}", fmt::join(items, ", "));
}

std::size_t Node::index_in(const Names& names, std::string_view noun) const {
  const auto found = std::ranges::find_if(
      names, [&typed = name()](const auto& each) { return equal_ignoring_case(each, typed); });
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  Names usable = names;
  std::erase(usable, "");
  fail(fmt::format("unknown {} `{}`", noun, scalar), suggestion(scalar, usable),
       Error::Kind::unknown_name);
}

KeyPlaces::KeyPlaces(const Node& table) {
  for (const Node& entry : table.items) places_.emplace_back(entry.key, entry.place);
}

const Place& KeyPlaces::of(std::string_view key, const Place& otherwise) const {
  const auto entry = std::ranges::find(places_, key, &std::pair<std::string, Place>::first);
  return entry == places_.end() ? otherwise : entry->second;
}

}  // namespace flatproof::spec

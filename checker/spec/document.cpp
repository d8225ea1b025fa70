// Reads spec files, and lays each over the one that it `extends`.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <fmt/core.h>

#include "spec/builtin.hpp"
#include "spec/draft.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kLargestSpec = 16U << 20U;
constexpr int kLongestChain = 16;

const BuiltinLayout* find_builtin(std::string_view name) {
  const auto layouts = builtin_layouts();
  const auto found = std::ranges::find_if(
      layouts, [&](const BuiltinLayout& each) { return equal_ignoring_case(each.name, name); });
  return found == layouts.end() ? nullptr : &*found;
}

std::string builtin_help(const std::string& path) {
  if (path.ends_with(".toml") || builtin_layouts().empty()) return {};
  Names names;
  for (const BuiltinLayout& layout : builtin_layouts()) names.emplace_back(layout.name);
  return "a spec is a TOML file or a built-in layout: " + listed(names, "or");
}

void merge(Node& base, const Node& changes);

/// Tables and columns are matched by name; those with a new name go at the end.
void merge_by_name(Node& base, const Node& changes) {
  std::ranges::transform(base.items, base.items.begin(), as_named_table);
  for (const Node& written : changes.list()) {
    const Node change = as_named_table(written);
    const std::string& name = change.get("name").name();
    const auto same = std::ranges::find_if(base.items, [&](const Node& item) {
      return equal_ignoring_case(item.get("name").name(), name);
    });
    if (same == base.items.end()) {
      base.items.push_back(change);
    } else {
      merge(*same, change);
    }
  }
}

void merge(Node& base, const Node& changes) {
  for (const Node& change : changes.entries()) {
    Node* existing = base.find(change.key);
    const bool alike = existing != nullptr && existing->kind == change.kind;
    const bool lists = alike && change.kind == Node::Kind::list;
    if (lists && (change.key == "table" || change.key == "columns")) {
      merge_by_name(*existing, change);
    } else if (lists && (change.key == "rule" || change.key == "allow" || change.key == "derive")) {
      existing->items.insert(existing->items.end(), change.items.begin(), change.items.end());
    } else if (alike && change.kind == Node::Kind::table && change.key != "record") {
      merge(*existing, change);
    } else {
      base.set(change);
    }
  }
}

Node read_chain(const std::string& path, const Overlay& overlay, const Place& named_at,
                int length) {
  std::string source;
  try {
    const auto laid_over = overlay && find_builtin(path) == nullptr ? overlay(path) : std::nullopt;
    source = laid_over ? *laid_over : read_source(path);
  } catch (const Error& error) {
    throw Error(named_at, error.what(), error.help());
  }
  Node document = parse_toml(source, path);
  check_version(document);
  const Node* extends = document.find("extends");
  if (extends == nullptr) return document;
  if (length == kLongestChain) {
    extends->fail(fmt::format("`extends` goes round in a circle, or past {} files", kLongestChain));
  }
  Node base = read_chain(spec_path(*extends), overlay, extends->place, length + 1);
  merge(base, document);
  return base;
}

}  // namespace

std::string read_source(const std::string& path) {
  if (const BuiltinLayout* builtin = find_builtin(path)) return std::string(builtin->source);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  std::string source;
  std::array<char, 16384> buffer{};
  while (file && source.size() <= kLargestSpec) {
    const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (size == 0) break;
    source.append(buffer.data(), size);
  }
  if (!file || std::ferror(file.get()) != 0) {
    const std::string reason = std::generic_category().message(errno);
    throw Error(fmt::format("cannot read the spec {}: {}", path, reason), builtin_help(path));
  }
  if (source.size() > kLargestSpec) {
    throw Error(fmt::format("{} is over 16 MiB, too large for a spec", path),
                "the spec comes first, then the files to check");
  }
  return source;
}

Node as_named_table(const Node& item) {
  if (item.kind != Node::Kind::text) return item;
  Node table{.place = item.place, .items = {item}};
  table.items[0].key = "name";
  return table;
}

void check_version(const Node& document) {
  const Node* version = document.find("version");
  if (version == nullptr) {
    throw Error({document.place.file, 1, 1}, "`version` is missing", "start with `version = 1`");
  }
  if (version->integer(1, ~0U) != kVersion) {
    version->fail(fmt::format("this flatproof reads version {} only", kVersion));
  }
}

bool is_builtin(std::string_view path) { return find_builtin(path) != nullptr; }

std::string spec_path(const Node& name) {
  return find_builtin(name.name()) != nullptr ? name.scalar : name.path();
}

Node read_document(const std::string& path, const Overlay& overlay, const Place& named_at) {
  return read_chain(path, overlay, named_at, 1);
}

}  // namespace flatproof::spec

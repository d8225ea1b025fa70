#include "value/references.hpp"

#include <algorithm>

#include "value/json_cell.hpp"
#include "value/text.hpp"

namespace flatproof {
namespace {

/// `[{"type": "T", "id": "A"}]`, or `{"T": "A"}` alone or in a list.
References json_references(std::string_view text) {
  JsonCell cell;
  if (cell.read(text)) return std::nullopt;
  std::vector<Reference> references(cell.objects());
  for (const JsonCell::Member& member : cell.members()) {
    const auto is = [&](std::string_view key) { return equal_ignoring_case(member.key, key); };
    if (is("type") || is("id_type")) {
      references[member.object].type = member.text;
    } else if (is("id") || is("value")) {
      references[member.object].id = member.text;
    } else {
      references.push_back({member.key, member.text});
    }
  }
  std::erase_if(references,
                [](const Reference& each) { return each.type.empty() && each.id.empty(); });
  const auto half = [](const Reference& each) { return each.type.empty() && !each.id.empty(); };
  return std::ranges::any_of(references, half) ? References() : references;
}

/// `T=A; U=B`
References plain_references(std::string_view text) {
  std::vector<Reference> references;
  while (!text.empty()) {
    const std::string_view entry = text.substr(0, text.find_first_of(";|,\n"));
    text.remove_prefix(std::min(entry.size() + 1, text.size()));
    if (is_blank(entry)) continue;
    const std::size_t mark = entry.find_first_of("=:");
    if (mark == std::string_view::npos) return std::nullopt;
    references.push_back({trim(entry.substr(0, mark)), trim(entry.substr(mark + 1))});
  }
  return references;
}

}  // namespace

References references_in(std::string_view text) {
  text = trim(text);
  const bool is_json = text.starts_with('[') || text.starts_with('{');
  return is_json ? json_references(text) : plain_references(text);
}

}  // namespace flatproof

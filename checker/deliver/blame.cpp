#include "deliver/blame.hpp"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::deliver {
namespace {

/// Of two cells with one value, the message means the one whose ID type it quotes too.
struct Suspect {
  const Xml* element = nullptr;
  bool has_type = false;
};

void find_quoted(const Request& request, const Xml& element, std::string_view message,
                 Suspect& best) {
  if (request.source_of(element) && quotes(message, element.text)) {
    const bool has_type = quotes(message, element.text_at("type"));
    if (best.element == nullptr || (has_type && !best.has_type)) best = {&element, has_type};
  }
  for (const Xml& child : element.children) find_quoted(request, child, message, best);
}

std::optional<Origin> quoted_in(const Request& request, const Xml& element,
                                std::string_view message) {
  Suspect best;
  find_quoted(request, element, message, best);
  return best.element != nullptr ? std::optional(request.origin(*best.element)) : std::nullopt;
}

/// A blank cell leaves no element, but the mapping still knows where it would have come from.
std::optional<Origin> left_out(const Request& request, const Xml& parent,
                               std::span<const Step> rest, std::string_view message) {
  Origin origin = request.origin(parent);
  const wsdl::Part* part = origin.part != nullptr ? origin.part : &request.mapping().request;
  for (std::size_t depth = 0; !part->source; ++depth) {
    const auto next = std::ranges::find_if(part->parts, [&](const wsdl::Part& each) {
      const std::string& name = each.element->name;
      return !each.is_per_row &&
             (depth < rest.size() ? name == rest[depth].name : quotes(message, name));
    });
    if (next == part->parts.end()) return std::nullopt;
    part = &*next;
  }
  return Origin{origin.row, part, part->source};
}

void collect_lines(const Request& request, const Xml& element, std::vector<const Xml*>& lines) {
  for (const Xml& child : element.children) {
    const wsdl::Part* part = request.origin(child).part;
    if (part != nullptr && part->is_per_row) {
      lines.push_back(&child);
    } else {
      collect_lines(request, child, lines);
    }
  }
}

}  // namespace

bool quotes(std::string_view message, std::string_view text) {
  return !text.empty() && std::ranges::any_of(std::string_view("'\""), [&](char mark) {
    return message.contains(fmt::format("{0}{1}{0}", mark, text));
  });
}

std::vector<Step> steps_of(const std::string& xpath) {
  std::vector<Step> steps;
  for (const absl::string_view written : absl::StrSplit(xpath, '/', absl::SkipWhitespace())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(written, absl::ByAnyChar("[]"));
    Step& step = steps.emplace_back(Step{parts.first.substr(parts.first.find_last_of(":@") + 1)});
    if (!absl::SimpleAtoi(parts.second, &step.index)) step.index = 1;
  }
  if (!steps.empty()) steps.erase(steps.begin());
  return steps;
}

Origin blame(const Request& request, std::span<const Step> path, std::string_view message) {
  const Xml* reached = &request.xml();
  for (; !path.empty(); path = path.subspan(1)) {
    const auto same = reached->find_all(path[0].name);
    if (path[0].index - 1 >= same.size()) break;
    reached = same[path[0].index - 1];
  }
  const Origin& origin = request.origin(*reached);
  if (!origin.source) {
    if (const auto blank = left_out(request, *reached, path, message)) return *blank;
  }
  return quoted_in(request, *reached, message).value_or(origin);
}

std::vector<const Xml*> lines_of(const Request& request) {
  std::vector<const Xml*> lines;
  collect_lines(request, request.xml(), lines);
  return lines;
}

Origin blame_line(const Request& request, const Xml& line, std::string_view message) {
  if (const auto own = quoted_in(request, line, message)) return *own;
  return left_out(request, line, {}, message).value_or(request.origin(line));
}

}  // namespace flatproof::deliver

#pragma once

#include <optional>
#include <string_view>

#include "deliver/request.hpp"

// From what Workday says of a request, back to the cell that it means.
namespace flatproof::deliver {

/// One step of an XPath, with no prefix.
struct Step {
  std::string name;
  std::size_t index = 1;  // among the siblings of that name
};

/// The steps after the request's own element. It takes any prefix, and steps with no index.
[[nodiscard]] std::vector<Step> steps_of(const std::string& xpath);

/// Follows a path as far as it goes. If that is no cell, looks for what the message quotes.
[[nodiscard]] Origin blame(const Request& request, std::span<const Step> path,
                           std::string_view message);

/// The elements of a record's child rows, which the messages of its import count from 1.
[[nodiscard]] std::vector<const Xml*> lines_of(const Request& request);

/// For a message about one of those.
[[nodiscard]] Origin blame_line(const Request& request, const Xml& line, std::string_view message);

/// Whether a message has this text in quotes.
[[nodiscard]] bool quotes(std::string_view message, std::string_view text);

}  // namespace flatproof::deliver

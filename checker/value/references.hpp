#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace flatproof {

struct Reference {
  std::string_view type;
  std::string_view id;
};
using References = std::optional<std::vector<Reference>>;

/// The entries of a cell such as `Type=ID; Type=ID`, or the same in JSON; nothing if it is no such
/// list. They view `text`, or else last until this thread reads another JSON cell.
[[nodiscard]] References references_in(std::string_view text);

}  // namespace flatproof

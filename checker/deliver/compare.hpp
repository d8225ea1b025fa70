#pragma once

#include <optional>
#include <string>
#include <vector>

#include "deliver/request.hpp"

namespace flatproof::deliver {

struct Difference {
  const Xml* sent;
  std::optional<std::string> held{};  // nothing if Workday has no such element
  std::string surplus{};              // or: the name of an element that it has more of
};

/// What was sent, but is not in what Workday gives back. Workday may add values of its own, and may
/// give rows in any order. Elements that `unkept` names are passed over.
[[nodiscard]] std::vector<Difference> compare(const Request& request, const Xml& held,
                                              const Names& unkept);

[[nodiscard]] Message describe(const Request& request, const Difference& difference);

/// The mapped elements that `compare` cannot see.
[[nodiscard]] Names uncompared(const wsdl::Mapping& mapping, const Names& unkept);

}  // namespace flatproof::deliver

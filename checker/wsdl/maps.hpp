#pragma once

#include <vector>

#include "wsdl/mapping.hpp"

namespace flatproof::wsdl {

using Path = std::vector<const Element*>;

/// The elements on a path that a spec writes, such as `Organization_Data/ID`.
[[nodiscard]] Path resolve(const Element& from, const spec::Node& written);

/// Builds the request's parts, their sources and the gaps from each `[[workday.map]]`.
void read_maps(const spec::Spec& spec, Mapping& mapping, const spec::Mistakes& mistakes);

}  // namespace flatproof::wsdl

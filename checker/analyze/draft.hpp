#pragma once

#include <string>

#include "spec/spec.hpp"
#include "wsdl/service.hpp"

namespace flatproof::analyze {

/// A `[workday]` section to paste into a spec. An element that a column is named like is mapped to
/// it; the others are comments, and the required ones say so. `wsdl` is the path to write.
[[nodiscard]] std::string draft_mapping(const spec::Spec& spec, const wsdl::Service& service,
                                        const wsdl::Operation& operation, const std::string& wsdl);

}  // namespace flatproof::analyze

#pragma once

#include "spec/node.hpp"
#include "spec/spec.hpp"

namespace flatproof::spec {

/// Compiles the `structure` and `[groups]` of a layout whose tables are in `spec` already.
[[nodiscard]] Structure parse_structure(const Node& document, const Spec& spec, LayoutId layout);

}  // namespace flatproof::spec

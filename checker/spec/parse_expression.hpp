#pragma once

#include "spec/expression.hpp"
#include "spec/node.hpp"
#include "spec/spec.hpp"

namespace flatproof::spec {

/// Parses and type-checks an expression whose bare names are the columns of `table`.
/// The spec needs its tables and structures, but no rules yet.
[[nodiscard]] Expression parse_expression(const Node& source, Type type, const Spec& spec,
                                          TableId table);

/// The same, of whatever type it turns out to be.
[[nodiscard]] Expression parse_expression(const Node& source, const Spec& spec, TableId table);

}  // namespace flatproof::spec

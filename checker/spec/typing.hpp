#pragma once

#include <string_view>
#include <vector>

#include "spec/expression.hpp"
#include "spec/node.hpp"

// Builds the nodes of an expression, and checks their types as it does. `where` takes the blame.
namespace flatproof::spec {

[[nodiscard]] std::string_view name_of(Type type);

/// Makes `expression` a `wanted`, which only text such as '2025-01-31' can become; else throws.
void require_type(Expression& expression, Type wanted, const Node& where);

/// Any operator, comparison or function but those that read rows. `where` holds its name.
[[nodiscard]] Expression operation(const Node& where, std::vector<Expression> operands);

/// The same, for operands whose types are known to fit.
[[nodiscard]] inline Expression operation(const char* name, std::vector<Expression> operands) {
  return operation(Node::of_text(name), std::move(operands));
}

}  // namespace flatproof::spec

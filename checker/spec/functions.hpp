#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "spec/evaluate.hpp"

namespace flatproof::spec {

/// One overload of a function or an operator.
struct Function {
  static constexpr std::size_t kMostArguments = 3;

  std::string_view name;
  std::vector<Type> parameters;
  Type result;
  void (*apply)(const Values* arguments, std::span<Value> results, Scratch& scratch);
  bool is_total;  // known arguments always give a known result
};

[[nodiscard]] std::span<const Function> functions();

}  // namespace flatproof::spec

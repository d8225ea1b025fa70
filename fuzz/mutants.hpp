#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spec/spec.hpp"

namespace flatproof::fuzz {

/// One small way to weaken a spec.
struct Mutation {
  Place place;
  std::string change;  // completes "no case notices if ..."
  std::string table;
  std::string column;
  std::string rule;
  std::function<void(spec::Spec&)> apply;
};

/// Built-in layouts have tests of their own, and are left alone.
[[nodiscard]] std::vector<Mutation> mutations_of(const spec::Spec& spec);

}  // namespace flatproof::fuzz

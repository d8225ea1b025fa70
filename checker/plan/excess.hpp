#pragma once

#include "spec/spec.hpp"

// What would pass the limits that Workday states for one orchestration. A megabyte is taken as a
// million bytes, and a string as its UTF-8, since Workday says neither.
namespace flatproof::plan {

struct Excess {
  Place place;  // in the spec, if it has one
  std::string message;
  std::string help;
};

[[nodiscard]] std::optional<Excess> excess_of_file(std::uint64_t bytes);

/// The spec is a plan's, whose maps have been read.
[[nodiscard]] std::vector<Excess> excesses_of_maps(const spec::Spec& spec);

}  // namespace flatproof::plan

#pragma once

#include <string>
#include <vector>

#include "cli/delivery.hpp"

namespace flatproof::cli {

/// The whole program: `arguments` are those after its name. With no `delivery`, those
/// commands are handed over.
[[nodiscard]] Exit run(const Names& arguments, const Console& console,
                       const Delivery* delivery = nullptr);

/// The same, on standard output and standard error.
[[nodiscard]] int run_as_program(const Names& arguments, const Delivery* delivery);

}  // namespace flatproof::cli

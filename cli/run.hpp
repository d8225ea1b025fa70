#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace flatproof::cli {

/// The whole program: `arguments` are those after its name.
[[nodiscard]] Exit run(std::vector<std::string> arguments, const Console& console);

}  // namespace flatproof::cli

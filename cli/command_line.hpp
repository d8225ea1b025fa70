#pragma once

#include "cli/run.hpp"

namespace flatproof::cli {

/// Runs the command that the arguments name. Whatever stops it is thrown.
Exit parse_and_run(const Names& arguments, const Console& console, const Delivery* delivery);

}  // namespace flatproof::cli

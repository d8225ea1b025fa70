#pragma once

#include <memory>
#include <string>

#include "cli/commands.hpp"

namespace flatproof::cli {

/// Buffered output to a descriptor that is open already. `commit` flushes it.
[[nodiscard]] std::unique_ptr<reports::Output> open_descriptor(int descriptor, std::string name);

/// The job's `--output`, or null if it has none. The file appears, whole, only at `commit`.
/// Throws `Error` if it is one of the job's files, or of the other `inputs`.
[[nodiscard]] std::unique_ptr<reports::Output> open_output(const Job& job, const Names& inputs);

}  // namespace flatproof::cli

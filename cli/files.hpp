#pragma once

#include <memory>
#include <string>

#include "cli/commands.hpp"

namespace flatproof::cli {

/// Buffered output to a descriptor that is open already. `commit` flushes it.
[[nodiscard]] std::unique_ptr<reports::Output> open_descriptor(int descriptor, std::string name);

[[nodiscard]] std::unique_ptr<reports::Output> open_to_append(const std::string& path);

/// Holds all that is written in a private file with no name, and passes it on only at `commit`.
[[nodiscard]] std::unique_ptr<reports::Output> open_spool(reports::Output& destination);

/// Writes a whole file, by rename, and makes its folder if need be.
void write_file(const std::string& path, std::string_view content);

/// Throws `Error` if one is a pipe. `why` says what needs to read it again.
void require_plain_files(const Names& paths, std::string_view why);

/// The job's `--output`, or null if it has none. The file appears, whole, only at `commit`.
/// Throws `Error` if it is one of the job's files, or of the other `inputs`.
[[nodiscard]] std::unique_ptr<reports::Output> open_output(const Job& job, const Names& inputs);

}  // namespace flatproof::cli

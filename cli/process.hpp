#pragma once

#include <chrono>
#include <string>

#include "value/phrase.hpp"

namespace flatproof::cli {

struct Finished {
  int status = 0;            // of its exit
  int signal = 0;            // that ended it, if one did
  bool was_stopped = false;  // for running out of time, or for printing without end
  std::string out{};
  std::string err{};
};

/// Runs a program, with no shell. Throws `Error` if it cannot be started.
[[nodiscard]] Finished run_program(const Names& arguments, std::string_view input,
                                   std::chrono::milliseconds limit, std::size_t most_output);

/// Splits a command at spaces, which quotes of either kind protect. Nothing is expanded.
[[nodiscard]] Names words_of(std::string_view command);

}  // namespace flatproof::cli

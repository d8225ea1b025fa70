#include <unistd.h>

#include <csignal>
#include <string>
#include <vector>

#include "cli/files.hpp"
#include "cli/run.hpp"

int main(int argc, char** argv) {
  // A closed pipe is then a failed write like any other, with a message and exit status 2.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const auto out = flatproof::cli::open_descriptor(STDOUT_FILENO, "standard output");
  const auto err = flatproof::cli::open_descriptor(STDERR_FILENO, "standard error");
  return static_cast<int>(flatproof::cli::run({argv + 1, argv + argc}, {*out, *err}));
}

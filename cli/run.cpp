#include "cli/run.hpp"

#include <unistd.h>

#include <csignal>

#include "cli/command_line.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "reports/diagnostic.hpp"

namespace flatproof::cli {
namespace {

void complain(const Error& error, const Console& console) {
  console.err.write(reports::render(error, wants_colour(console.err)));
}

}  // namespace

Exit run(const Names& arguments, const Console& console, const Delivery* delivery) {
  Exit status = Exit::not_done;
  try {
    try {
      const Exit outcome = parse_and_run(arguments, console, delivery);
      console.out.commit();
      status = outcome;
    } catch (const Error& error) {
      complain(error, console);
    } catch (const std::bad_alloc&) {
      complain(Error("out of memory"), console);
    } catch (const std::exception& error) {
      complain(Error(error.what(), "this is a fault in flatproof; please report it"), console);
    }
    console.err.commit();
  } catch (const Error&) {
    return Exit::not_done;  // Standard error itself has failed, so there is no one to tell.
  }
  return status;
}

int run_as_program(const Names& arguments, const Delivery* delivery) {
  // A closed pipe is then a failed write like any other, with a message and exit status 2.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const auto out = open_descriptor(STDOUT_FILENO, "standard output");
  const auto err = open_descriptor(STDERR_FILENO, "standard error");
  return static_cast<int>(run(arguments, {*out, *err}, delivery));
}

}  // namespace flatproof::cli

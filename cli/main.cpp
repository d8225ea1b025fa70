#include "cli/run.hpp"

int main(int argc, char** argv) {
  return flatproof::cli::run_as_program({argv + 1, argv + argc}, nullptr);
}

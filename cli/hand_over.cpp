#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "cli/delivery.hpp"

namespace flatproof::cli {

void hand_over(Names arguments) {
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("flatproof-deliver");
  arguments.insert(arguments.begin(), program);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  execv(program.c_str(), pointers.data());
  throw Error(fmt::format("cannot start {}: {}", program, std::generic_category().message(errno)),
              "it is built and installed with flatproof, and must stay beside it");
}

}  // namespace flatproof::cli

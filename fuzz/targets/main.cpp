#include <cstdint>
#include <cstdlib>
#include <span>

#include "fuzz/targets/targets.hpp"

namespace {

const flatproof::targets::Target* chosen = nullptr;

}  // namespace

// libFuzzer leaves alone an argument that starts with two dashes.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, *count)) {
    for (const auto& target : flatproof::targets::kAll) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  flatproof::targets::require(chosen != nullptr, "name one of the targets with --target=NAME");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

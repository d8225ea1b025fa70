#include "fuzz/targets/targets.hpp"

#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

TEST_CASE("each input that is kept for libFuzzer passes its target") {
  for (const auto& [name, run_on] : targets::kAll) {
    for (const auto& input : fs::directory_iterator(root() / "fuzz/targets/inputs" / name)) {
      INFO(input.path());
      CHECK_NOTHROW(run_on(read_file(input.path())));
    }
  }
}

}  // namespace
}  // namespace flatproof::tests

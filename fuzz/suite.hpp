#pragma once

#include <functional>

#include "analyze/remarks.hpp"
#include "fuzz/fixture.hpp"

namespace flatproof::fuzz {

struct SuiteOptions {
  bool updates = false;
  bool mutates = false;
  bool writes_missing = false;
  std::function<void(const FileToWrite&)> write{};
};

struct Tally {
  std::uint64_t cases = 0;
  std::uint64_t failed = 0;
  std::uint64_t updated = 0;
  std::uint64_t written = 0;
  std::uint64_t mutants =
      0;  // that `diff` does not prove the same, and that the spec does not allow
  std::uint64_t noticed = 0;

  /// In whole percent, rounded down, so that 100 means all.
  [[nodiscard]] std::uint64_t score() const { return mutants == 0 ? 100 : noticed * 100 / mutants; }
};

/// The cases in a folder and those under it, or the one that is named. Throws `Error` if there are
/// none.
[[nodiscard]] std::vector<Case> find_cases(const std::string& path);

/// Runs the cases, and measures how well they pin the specs that they name.
[[nodiscard]] Tally run_suite(const std::vector<Case>& cases, const SuiteOptions& options,
                              analyze::Remarks& remarks);

}  // namespace flatproof::fuzz

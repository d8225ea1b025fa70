#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "reports/report.hpp"

namespace flatproof::cli {

enum class Exit : std::uint8_t { passed = 0, findings = 1, not_done = 2 };

struct Console {
  reports::Output& out;
  reports::Output& err;
};

/// What the commands that run the engine have in common.
struct Job {
  std::string spec;
  std::vector<std::string> files;
  std::string output;
  std::string format = "text";
  std::string fail_on = "error";
  unsigned threads = 0;
  std::uint64_t max_findings = reports::Style().max_findings;
};

struct Split {
  Names ready;
  Names waiting;
};

// Each throws `Error` if the job cannot be done.
[[nodiscard]] Exit check(const Job& job, const Split& split, const Console& console);
[[nodiscard]] Exit convert(const Job& job, const Console& console);
[[nodiscard]] Exit explain(const std::string& code, const Console& console);

}  // namespace flatproof::cli

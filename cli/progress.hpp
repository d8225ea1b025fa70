#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "reports/output.hpp"

namespace flatproof::cli {

/// A bar that appears once a run has gone on for a while, and wipes itself at the end.
class ProgressBar {
 public:
  explicit ProgressBar(reports::Output& terminal) : terminal_(terminal) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void operator()(std::string_view name, std::uint64_t bytes, std::optional<std::uint64_t> size);

 private:
  using Clock = std::chrono::steady_clock;

  reports::Output& terminal_;
  Clock::time_point next_draw_ = Clock::now() + std::chrono::milliseconds(250);
  bool drawn_ = false;
};

}  // namespace flatproof::cli

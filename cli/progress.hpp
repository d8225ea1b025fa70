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
  using Clock = std::chrono::steady_clock;

  ProgressBar(reports::Output& terminal, Clock::duration delay)
      : terminal_(terminal), next_draw_(Clock::now() + delay) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void operator()(std::string_view name, std::uint64_t bytes, std::optional<std::uint64_t> size);

  /// With no `all`, there are only the words.
  void draw(std::uint64_t done, std::optional<std::uint64_t> all, std::string_view words);

 private:
  reports::Output& terminal_;
  Clock::time_point next_draw_;
  bool drawn_ = false;
};

}  // namespace flatproof::cli

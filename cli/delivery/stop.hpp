#pragma once

#include <array>
#include <chrono>
#include <csignal>

namespace flatproof::cli {

/// While this lives, the first SIGINT or SIGTERM only asks the program to stop. A second ends it.
class StopSignals {
 public:
  /// Thrown where work can be left and taken up again.
  struct Stopped {};

  StopSignals();
  ~StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  /// It can be read once a signal has come.
  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Waits for so long, and throws `Stopped` as soon as a signal has come.
  void heed(std::chrono::milliseconds pause = {}) const;

 private:
  int descriptor_;
  std::array<struct sigaction, 2> before_{};
};

}  // namespace flatproof::cli

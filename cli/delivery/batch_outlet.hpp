#pragma once

#include "cli/delivery.hpp"
#include "cli/delivery/stop.hpp"
#include "deliver/arrivals.hpp"
#include "deliver/batcher.hpp"

namespace flatproof::cli {

/// Tries until `step` gives no reason for having failed, with longer and longer pauses. With
/// `only_once`, it throws that reason as an `Error`.
void persist(const std::function<std::string()>& step, bool only_once, const StopSignals& stop,
             const Console& console);

/// Hands batches on: to standard output, or to a command.
class BatchOutlet {
 public:
  BatchOutlet(const WatchOptions& options, double seconds, const StopSignals& stop,
              const Console& console);

  /// Returns once the batch, which follows those that the arrival counts, is confirmed.
  void hand_on(const deliver::Arrival& arrival, const deliver::Batch& batch) const;

  /// A kill can cut a line short. Where standard output is a file, the next then starts a new one.
  void end_torn_line() const;

 private:
  [[nodiscard]] std::string run_command(const std::string& line) const;

  Names command_;
  std::chrono::milliseconds limit_;
  bool only_once_;
  const StopSignals& stop_;
  const Console& console_;
};

}  // namespace flatproof::cli

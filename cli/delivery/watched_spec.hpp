#pragma once

#include "deliver/stamp.hpp"
#include "plan/plan.hpp"

namespace flatproof::cli {

/// The plan of a job that runs for days. It is made again when a file of it, such as an extract,
/// changes.
class WatchedSpec {
 public:
  /// With `is_sample`, the path is a CSV file whose header row gives the columns.
  WatchedSpec(std::string path, bool is_sample);

  /// Returns why there is no plan to go on with just now, or nothing. One lasts until the next
  /// call.
  [[nodiscard]] std::string refresh();

  [[nodiscard]] const plan::Plan& plan() const { return *plan_; }
  /// It changes when any of the files does.
  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  void load();
  [[nodiscard]] std::string version_now() const;

  std::string path_;
  bool is_sample_;
  std::optional<plan::Plan> plan_;
  Names files_;
  std::string version_;
};

}  // namespace flatproof::cli

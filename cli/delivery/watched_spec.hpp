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

  /// The plan stays valid until the next call. Throws `Error` if the spec is now a bad one.
  void refresh();

  [[nodiscard]] const plan::Plan& plan() const { return *plan_; }
  /// It changes when any of the files does.
  [[nodiscard]] const std::string& version() const { return version_; }

 private:
  [[nodiscard]] std::string version_now() const;

  std::string path_;
  bool is_sample_;
  std::optional<plan::Plan> plan_;
  std::string version_;
};

}  // namespace flatproof::cli

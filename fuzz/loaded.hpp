#pragma once

#include "compose/document.hpp"

namespace flatproof::fuzz {

/// What the engine makes of a load.
struct Loaded {
  compose::Load rows;
  std::vector<std::vector<std::uint64_t>> lines;  // of each row
  std::vector<std::vector<std::optional<std::uint64_t>>> records;
  std::vector<Finding> findings;  // of the layout and its rules
  std::vector<Finding> reader_findings;

  /// Equal for two loads that would put the same records into Workday, in whatever order.
  [[nodiscard]] Names content() const;
};

/// Reads many small loads with one engine.
class Loader : private engine::Observer {
 public:
  explicit Loader(const plan::Plan& plan) : plan_(plan), judge_(plan, this) {}

  /// Valid until the next call.
  const Loaded& read(const Names& files);

  /// The sound load without the records that `drops` picks, and with its totals put right.
  [[nodiscard]] compose::Load without(const Names& files, const engine::Verdicts& drops);

 private:
  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;

  const plan::Plan& plan_;
  Loaded loaded_;
  compose::Judge judge_;
};

/// The bytes of a load's records that `drops` does not pick, as files of their own.
[[nodiscard]] Names keep_records(const plan::Plan& plan, std::span<engine::Input> load,
                                 const engine::Verdicts& drops);

}  // namespace flatproof::fuzz

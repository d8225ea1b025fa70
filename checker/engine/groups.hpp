#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "engine/recorder.hpp"
#include "engine/work.hpp"

namespace flatproof::engine {

/// The totals of the open groups of a file, and the rows that wait for them.
class Groups {
 public:
  Groups(const File& file, Recorder& recorder);

  void begin_batch(const Work& work);
  void cross(const Boundary& boundary) {
    Open& open = open_[boundary.extent];
    if (!open.pending.empty()) close(boundary.extent);
    ++open.stretch;
    open.has_stretch = false;
  }
  void defer(const Work& work, std::uint32_t row, plan::RuleId rule, Recorder::RecordId record);

  /// Copies the rows that are still waiting, before the batch is reused.
  void end_batch(const Work& work);

  /// Closes all that is open. The totals of a file that was cut off are not judged.
  void end_file(bool complete);

 private:
  struct Pending {
    std::shared_ptr<const TypedBatch> kept;  // null while the row is in the batch in hand
    std::uint32_t row;
    plan::RuleId rule;
    Recorder::RecordId record;
    bool may_hold_secret;
  };

  struct Amount {
    Decimal amount;
    std::uint64_t line;
    std::uint32_t total;
  };

  struct Open {
    std::vector<Amount> amounts;
    std::vector<Decimal> totals;
    std::vector<absl::flat_hash_map<std::string, Decimal>> by_key;  // by total
    std::vector<Pending> pending;
    std::size_t stretch = 0;  // in the batch in hand
    bool has_stretch = true;  // the totals take in that stretch
  };
  class ClosedRow;

  void add_shares(const Work& work, std::size_t extent);
  void doubt_sums_of(const plan::Rule& rule);

  Open& up_to_date(std::size_t extent);
  void close(std::uint32_t extent);

  const File& file_;
  Recorder& recorder_;
  const Work* work_ = nullptr;
  std::vector<Open> open_;  // by extent
  spec::Scratch scratch_;
};

/// Whether a rule with totals fails for one row or record.
[[nodiscard]] bool fails(const plan::Rule& rule, const spec::Scope& scope, spec::Scratch& scratch);

}  // namespace flatproof::engine

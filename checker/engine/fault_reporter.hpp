#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "engine/recorder.hpp"
#include "engine/records.hpp"
#include "engine/work.hpp"

namespace flatproof::engine {

/// Turns the faults of one file into findings, and says only once what has one cause.
class FaultReporter {
 public:
  FaultReporter(const File& file, const Records& records, Recorder& recorder)
      : file_(file), records_(records), recorder_(recorder) {}

  /// Takes faults in row order, but for pending ones.
  void report(const Work& work, const Fault& fault, Recorder::RecordId record);

 private:
  /// Causes that are said once a file, or once for each table or column.
  enum class Once : std::uint8_t { shift, width, trimming, encoding, habit, mild_habit };

  /// The last row whose number was wrong, and by how much.
  struct Slip {
    Decimal at;
    Decimal by;
  };

  bool is_repeat(Once once, std::uint32_t topic, Recorder::RecordId record);
  bool continues_slip(const plan::Rule& rule, const RowView& row);
  void report_misplaced(const RowView& row, const Fault& fault);
  void report_unsound(const RowView& row, const Diagnosis* diagnosis, Recorder::RecordId record);
  void report_rule(const Work& work, const Fault& fault, Recorder::RecordId record);
  [[nodiscard]] bool has_own_error(const Work& work, const Fault& fault) const;
  void report_misfit(const Work& work, const Fault& fault, Recorder::RecordId record);
  void report_key(const Work& work, const Fault& fault, Recorder::RecordId record);

  const File& file_;
  const Records& records_;
  Recorder& recorder_;
  std::set<std::pair<Once, std::uint32_t>> said_;
  std::map<TableId, Slip> slips_;
};

}  // namespace flatproof::engine

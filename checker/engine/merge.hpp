#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

#include "engine/checker.hpp"
#include "engine/fault_reporter.hpp"
#include "engine/groups.hpp"
#include "engine/reader_check.hpp"
#include "engine/recorder.hpp"
#include "engine/records.hpp"
#include "engine/typer.hpp"
#include "engine/work.hpp"
#include "value/key_table.hpp"

namespace flatproof::engine {

/// The last stage. It takes a file's batches in order, settles what depends on earlier ones, and
/// reports: by row, then as groups close, then at the end of the file.
class Merger {
 public:
  Merger(const File& file, Records& records, Recorder& recorder);

  void merge(Work& work);

  /// Of the batch that was merged last.
  void show_rows(const Work& work, Observer& observer) const;

  /// Returns false if the file is not all there.
  bool finish(const Typer& typer);

  /// Reports something about the file, at a line and with no row to show.
  void report(const read::Problem& problem);

 private:
  struct Seen {
    KeyTable keys;
    LineList lines;
  };

  void find_repeats(Work& work, std::size_t index);
  void report_skipped_lines_before(std::uint64_t line);

  const File& file_;
  Records& records_;
  Recorder& recorder_;
  bool has_child_rows_;
  Groups groups_;
  FaultReporter faults_;
  std::optional<WholeFileCheck> whole_file_;
  std::deque<Seen> seen_;                     // by `Plan::unique_rules`
  std::vector<std::uint64_t> embedded_rows_;  // so far, by table

  std::uint64_t first_empty_line_ = 0;
  bool warned_of_empty_ = false;
  std::uint64_t ctrl_z_line_ = 0;
  std::shared_ptr<const TypedBatch> last_row_;
  std::uint64_t last_line_ = 0;
  bool ends_mid_row_ = false;
};

}  // namespace flatproof::engine

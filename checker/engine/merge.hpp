#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "engine/groups.hpp"
#include "engine/key_table.hpp"
#include "engine/recorder.hpp"
#include "engine/records.hpp"
#include "engine/typer.hpp"
#include "engine/work.hpp"

namespace flatproof::engine {

/// The last stage. It takes a file's batches in order, settles what depends on earlier ones, and
/// reports: by row, then as groups close, then at the end of the file.
class Merger {
 public:
  Merger(const File& file, Records& records, Recorder& recorder);

  void merge(Work& work);

  /// Returns false if the file is not all there.
  bool finish(const Typer& typer);

  /// Reports something about the file, at a line and with no row to show.
  void report(const read::Problem& problem);

 private:
  struct Seen {
    KeyTable keys;
    BlockArray<std::uint64_t> lines;
  };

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
  void find_repeats(Work& work, std::size_t index);
  void report_skipped_lines_before(std::uint64_t line);
  void report(const Work& work, const Fault& fault);
  void report_rule(const Work& work, const Fault& fault, Recorder::RecordId record);
  void report_key(const Work& work, const Fault& fault, Recorder::RecordId record);

  const File& file_;
  Records& records_;
  Recorder& recorder_;
  Groups groups_;
  std::deque<Seen> seen_;                     // by `Plan::unique_rules`
  std::vector<std::uint64_t> embedded_rows_;  // so far, by table

  std::set<std::pair<Once, std::uint32_t>> said_;
  std::map<TableId, Slip> slips_;
  std::uint64_t first_empty_line_ = 0;
  bool warned_of_empty_ = false;
  std::uint64_t ctrl_z_line_ = 0;
  std::shared_ptr<const TypedBatch> last_row_;
  std::uint64_t last_line_ = 0;
  bool ends_mid_row_ = false;
};

}  // namespace flatproof::engine

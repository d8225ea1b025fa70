#include "deliver/batcher.hpp"

#include <algorithm>

#include "engine/work.hpp"

namespace flatproof::deliver {

void RecordEnds::row(const engine::Work& work, std::uint32_t index,
                     std::optional<std::uint64_t> record) {
  if (!record || !work.file().layout().keyed_table) return;
  if (*record >= lines.size()) lines.resize(*record + 1);
  lines[*record] = work.typed.batch.line(work.typed.batch.rows[index]);
}

void Batcher::row(const engine::Work& work, std::uint32_t index,
                  std::optional<std::uint64_t> record) {
  if (!record || !verdicts_.is_ready(*record)) return;
  const std::string_view lines = work.output.text_of(index, index + 1);
  if (ends_.lines.empty()) {
    if (std::exchange(current_, record).value_or(*record) != *record) {
      add_record(current_lines_);
      current_lines_.clear();
    }
    current_lines_ += lines;
    return;
  }
  std::string& so_far = open_[*record] += lines;
  if (ends_.lines[*record] != work.typed.batch.line(work.typed.batch.rows[index])) return;
  add_record(so_far);
  open_.erase(*record);
}

/// A full batch waits for the next record, since only that shows that it is not the last.
void Batcher::add_record(std::string_view lines) {
  if (options_.records_given > 0) {
    --options_.records_given;
    return;
  }
  const auto rows = static_cast<std::uint64_t>(std::ranges::count(lines, '\n'));
  if (batch_.records > 0 &&
      (batch_.rows + rows > options_.size || batch_.lines.size() + lines.size() > kMostBytes)) {
    options_.take(batch_);
    batch_.lines.clear();
    batch_.rows = batch_.records = 0;
  }
  batch_.lines += lines;
  batch_.rows += rows;
  ++batch_.records;
}

void Batcher::end_file() {
  if (current_) add_record(current_lines_);
  batch_.is_last = true;
  if (batch_.records > 0) options_.take(batch_);
}

}  // namespace flatproof::deliver

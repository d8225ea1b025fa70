#include "reports/row_log.hpp"

#include <algorithm>

#include "checks/codes.hpp"
#include "engine/locate.hpp"
#include "engine/stray_secret.hpp"
#include "engine/work.hpp"
#include "read/plain_reader.hpp"
#include "reports/csv.hpp"

namespace flatproof::reports {

RowLog::RowLog(FindingSink& report, Output& output) : report_(report), output_(output) {
  output_.write("file,line,table,record,outcome,findings,cause\n");
}

std::uint32_t RowLog::number_of(const std::string& file) {
  const auto known = std::ranges::find(files_, file);
  if (known != files_.end()) return to_u32(known - files_.begin());
  files_.push_back(file);
  return to_u32(files_.size() - 1);
}

bool RowLog::add(const Finding& finding) {
  const std::string label =
      std::string(finding.code) + (finding.column.empty() ? "" : " " + finding.column);
  const std::uint32_t id = label_ids_.try_emplace(label, to_u32(labels_.size())).first->second;
  if (id == labels_.size()) labels_.push_back(label);
  const Noted& noted = noted_.emplace_back(Noted{number_of(finding.file), id, finding.line});
  if (finding.severity == Severity::error) causes_.try_emplace(finding.record_number, noted);
  if (!unwanted_.contains(finding.kind) && !report_.add(finding)) unwanted_.insert(finding.kind);
  return true;
}

void RowLog::take_verdicts(engine::Verdicts verdicts) {
  verdicts_ = std::move(verdicts);
  std::ranges::stable_sort(noted_, {}, &Noted::place);
}

std::string RowLog::findings_on(const std::string& file, std::uint64_t first_line,
                                std::uint64_t last_line) {
  const std::uint32_t number = number_of(file);
  std::string text;
  for (auto each =
           std::ranges::lower_bound(noted_, std::pair(number, first_line), {}, &Noted::place);
       each != noted_.end() && each->place() <= std::pair(number, last_line); ++each)
    text.append(text.empty() ? "" : "; ").append(labels_[each->label]);
  return text;
}

std::string RowLog::cause_of(std::optional<std::uint64_t> record) const {
  auto cause = causes_.find(record);
  if (cause == causes_.end()) cause = causes_.find(std::nullopt);
  if (cause == causes_.end()) return "a fault that is reported once, on an earlier row";
  const Noted& noted = cause->second;
  return fmt::format("{} {}{}", labels_[noted.label],
                     files_.size() > 1 ? "at " + files_[noted.file] + ":" : "on line ", noted.line);
}

void RowLog::row(const engine::Work& work, std::uint32_t index,
                 std::optional<std::uint64_t> record) {
  const engine::RowView view(work.typed, index);
  const engine::File& file = work.file();
  const std::uint64_t line = work.typed.batch.line(view.row());
  const bool is_control = view.has_table() && view.role() == engine::Role::control;
  const bool waits = !is_control && (!record || verdicts_.waits(*record));
  const char* outcome = waits ? "waiting" : "ready";
  if (is_control || (record && verdicts_.is_skipped(*record)))
    outcome = is_control ? "control" : "skipped";

  const std::optional<Datum> key = view.has_table() ? engine::record_name(view) : std::nullopt;
  const bool hides_key =
      (record && verdicts_.is_hidden(*record)) || may_hold_stray_secret(work, index);
  const std::size_t more_lines =
      view.row().spans_lines || !file.framing.continuation.empty()
          ? read::count_line_ends(work.typed.batch.text(view.row()), file.framing)
          : 0;
  output_.write(spreadsheet_row(
      {file.name, std::to_string(line), view.has_table() ? view.table().name : "",
       key ? key->text(hides_key ? Reveal::shapes : Reveal::values) : "", outcome,
       findings_on(file.name, line, line + more_lines), waits ? cause_of(record) : ""}));
}

void RowLog::unread_row(const engine::File& file, std::uint64_t line) {
  output_.write(spreadsheet_row({file.name, std::to_string(line), "", "", "waiting",
                                 findings_on(file.name, line, line), cause_of(std::nullopt)}));
}

}  // namespace flatproof::reports

#include "engine/merge.hpp"

#include <algorithm>
#include <utility>

#include "checks/codes.hpp"
#include "engine/describe.hpp"
#include "engine/stray_secret.hpp"

namespace flatproof::engine {

Merger::Merger(const File& file, Records& records, Recorder& recorder)
    : file_(file),
      records_(records),
      recorder_(recorder),
      has_child_rows_(file.spec().has_keyed_rows() ||
                      std::ranges::contains(file.layout().structure.states, Role::child,
                                            &spec::Structure::State::role)),
      groups_(file, recorder),
      faults_(file, records, recorder),
      seen_(file.plan.unique_rules.size()),
      embedded_rows_(file.spec().tables.size()) {}

void Merger::merge(Work& work) {
  const read::Batch& batch = work.typed.batch;
  if (file_.plan.reader && file_.layout_id == 0)
    (whole_file_ ? *whole_file_ : whole_file_.emplace(file_)).add(work);
  for (const auto& [line, kind] : batch.skipped) {
    if (kind == read::SkippedLine::Kind::empty && first_empty_line_ == 0)
      first_empty_line_ = batch.first_line + line;
    if (kind == read::SkippedLine::Kind::ctrl_z && !file_.framing.allows_ctrl_z)
      ctrl_z_line_ = batch.first_line + line;
  }
  for (TableId id = 0; id < work.embedded.size(); ++id) {
    if (!work.embedded[id]) continue;
    TypedBatch& inner = work.embedded[id]->typed;
    inner.rows_before_of[id] =
        std::exchange(embedded_rows_[id], embedded_rows_[id] + inner.batch.owned);
  }

  records_.merge(work);
  for (std::size_t i = 0; i < seen_.size(); ++i) find_repeats(work, i);
  work.sort_faults();

  if (work.size() == 0) return;
  if (!work.misplaced.empty()) recorder_.hold(std::nullopt);
  groups_.begin_batch(work);
  auto boundary = work.boundaries.begin();
  const auto advance_to = [&](std::uint32_t row) {
    for (; boundary != work.boundaries.end() && boundary->row <= row; ++boundary)
      groups_.cross(*boundary);
    report_skipped_lines_before(batch.line(batch.rows[row]));
  };
  std::uint32_t last_row = kNone;
  for (const Fault& fault : work.faults) {
    advance_to(fault.row);
    const Recorder::RecordId record = records_.record_of(work, fault.row);
    // Findings on a record's other rows name its key, and may quote this row.
    if (has_child_rows_ && record && std::exchange(last_row, fault.row) != fault.row &&
        may_hold_stray_secret(work, fault.row))
      recorder_.hide_record(*record);
    if (fault.kind == Fault::Kind::pending) {
      groups_.defer(work, fault.row, fault.subject, record);
    } else {
      faults_.report(work, fault, record);
    }
  }
  advance_to(work.size() - 1);
  groups_.end_batch(work);
  last_line_ = batch.line(batch.rows[work.size() - 1]);
  ends_mid_row_ = work.ends_mid_row;
  if (batch.is_last && work.typed.tables.back() != TypedBatch::kNoTable)
    last_row_ = keep_row(work.typed, work.size() - 1, true);
}

void Merger::show_rows(const Work& work, Observer& observer) const {
  // A row's record takes a search, unless it is the next root.
  const auto& roots = work.typed.roots;
  for (std::uint32_t row = 0, root = 0; row < work.size(); ++row) {
    const bool is_root = root < roots.size() && roots[root] == row;
    observer.row(work, row,
                 is_root ? Recorder::RecordId(work.typed.records_before + root++)
                         : records_.record_of(work, row));
  }
}

void Merger::find_repeats(Work& work, std::size_t index) {
  const plan::RuleId id = file_.plan.unique_rules[index];
  const plan::Rule& rule = file_.plan.rules[id];
  const bool only_first_rows = rule.is_on_grouped_root;
  const TableId table = plan::rows_table(file_.spec(), rule.table);
  const std::uint32_t* host_rows =
      work.embedded[table] ? work.embedded[table]->typed.host_rows.data() : nullptr;
  const read::Batch& batch = work.typed.batch;
  const KeyList& list = work.unique_keys[index];
  auto& [keys, lines] = seen_[index];
  for (std::size_t i = 0; i < list.rows.size(); ++i) {
    keys.prefetch(list.hashes[std::min(i + KeyTable::kPrefetchDistance, list.rows.size() - 1)]);
    const std::uint32_t row = list.rows[i];
    if (only_first_rows && !records_.starts_record(work, row)) continue;
    const std::uint32_t key = keys.insert(list.keys[i], list.hashes[i]);
    if (key == lines.size()) {
      lines.push_back(batch.line(batch.rows[host_rows != nullptr ? host_rows[row] : row]));
    } else {
      work.faults.emplace_back(work.fault_at(table, row, Fault::Kind::rule, id)).detail =
          lines[key];
    }
  }
}

void Merger::report(const read::Problem& problem) {
  recorder_.report(*problem.code, problem.severity, kNone, std::nullopt, [&](Finding& finding) {
    finding.file = file_.name;
    finding.line = problem.line;
    finding.wording = problem.wording;
    finding.spec = file_.layout().place;
  });
  warned_of_empty_ |= problem.code == &codes::kEmptyRow;
}

void Merger::report_skipped_lines_before(std::uint64_t line) {
  if (first_empty_line_ == 0 || first_empty_line_ > line || warned_of_empty_ ||
      file_.framing.expects_empty_rows)
    return;
  report({&codes::kEmptyRow,
          Severity::warning,
          first_empty_line_,
          {Message("this empty line was skipped, as are any later ones"),
           Message("code that reads the file must skip them too; if it does, set skip_empty_rows = "
                   "true")}});
}

bool Merger::finish(const Typer& typer) {
  const bool has_rows = last_line_ > 0;
  const bool complete =
      has_rows ? typer.may_end() && !ends_mid_row_ : file_.header.present && typer.may_end();
  groups_.end_file(complete);
  if (ctrl_z_line_ > 0) {
    report(
        {&codes::kUnknownRow,
         Severity::error,
         ctrl_z_line_,
         {Message("the line holds only the byte 0x1A (Ctrl-Z), an old mark for the end of a file"),
          Message("set ctrl_z = true to allow it")}});
  }
  if (!has_rows) {
    report({&codes::kEmptyFile,
            complete ? Severity::warning : Severity::error,
            1,
            {file_.header.present ? Message("the file has a header row, but no data")
                                  : Message("the file is empty")}});
  } else if (!complete && last_row_ && last_row_->sound[0] == 0 &&
             last_row_->batch.rows[0].width > file_.width_of(RowView(*last_row_, 0).table()) &&
             !ends_mid_row_) {
    recorder_.hold(
        std::nullopt);  // The missing rows have run into the last, which has its finding.
  } else if (!complete) {
    recorder_.report(codes::kTruncated, Severity::error, kNone, std::nullopt,
                     [&](Finding& finding) {
                       finding.file = file_.name;
                       finding.line = last_line_;
                       if (last_row_) {
                         const std::size_t end = last_row_->batch.rows[0].size;
                         Locator(RowView(*last_row_, 0), recorder_.wants_excerpts())
                             .at_bytes(finding, {end, end});
                       }
                       finding.wording = describe_truncation(file_, typer.state(), ends_mid_row_);
                       finding.spec = file_.layout().structure.place;
                     });
  }
  if (whole_file_ && !recorder_.holds_all()) whole_file_->report(recorder_);
  return complete;
}

}  // namespace flatproof::engine

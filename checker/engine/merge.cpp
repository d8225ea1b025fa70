#include "engine/merge.hpp"

#include <algorithm>
#include <utility>

#include "checks/codes.hpp"
#include "checks/unique.hpp"
#include "engine/describe.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

using Kind = Fault::Kind;

bool is_on_grouped_root(const plan::Plan& plan, const plan::Rule& rule) {
  return plan.spec.table(rule.table).origin == spec::Origin::grouped;
}

}  // namespace

Merger::Merger(const File& file, Records& records, Recorder& recorder)
    : file_(file),
      records_(records),
      recorder_(recorder),
      groups_(file, recorder),
      seen_(file.plan.unique_rules.size()),
      embedded_rows_(file.spec().tables.size()) {}

void Merger::merge(Work& work) {
  const read::Batch& batch = work.typed.batch;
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

  const auto sorted = static_cast<std::ptrdiff_t>(work.faults.size());
  records_.merge(work);
  for (std::size_t i = 0; i < seen_.size(); ++i) find_repeats(work, i);
  std::sort(work.faults.begin() + sorted, work.faults.end());
  std::inplace_merge(work.faults.begin(), work.faults.begin() + sorted, work.faults.end());

  if (work.size() == 0) return;
  if (!work.misplaced.empty()) recorder_.hold(std::nullopt);
  groups_.begin_batch(work);
  auto boundary = work.boundaries.begin();
  const auto advance_to = [&](std::uint32_t row) {
    for (; boundary != work.boundaries.end() && boundary->row <= row; ++boundary)
      groups_.cross(*boundary);
    report_skipped_lines_before(batch.line(batch.rows[row]));
  };
  for (const Fault& fault : work.faults) {
    advance_to(fault.row);
    report(work, fault);
  }
  advance_to(work.size() - 1);
  groups_.end_batch(work);
  last_line_ = batch.line(batch.rows[work.size() - 1]);
  ends_mid_row_ = work.ends_mid_row;
  if (batch.is_last && work.typed.tables.back() != TypedBatch::kNoTable)
    last_row_ = keep_row(work.typed, work.size() - 1, true);
}

void Merger::find_repeats(Work& work, std::size_t index) {
  const plan::RuleId id = file_.plan.unique_rules[index];
  const plan::Rule& rule = file_.plan.rules[id];
  const bool only_first_rows = is_on_grouped_root(file_.plan, rule);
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
      lines.append() = batch.line(batch.rows[host_rows != nullptr ? host_rows[row] : row]);
    } else {
      work.faults.emplace_back(work.fault_at(table, row, Kind::rule, id)).detail = lines[key];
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
  if (first_empty_line_ == 0 || first_empty_line_ > line || warned_of_empty_) return;
  report({&codes::kEmptyRow,
          Severity::warning,
          first_empty_line_,
          {Message("this empty line was skipped, as are any later ones"),
           Message("code that reads the file must skip them too")}});
}

void Merger::report(const Work& work, const Fault& fault) {
  const Recorder::RecordId record = records_.record_of(work, fault.row);
  const RowView row = work.view(fault);
  const auto locator = [&] { return Locator(row, recorder_.wants_excerpts()); };
  switch (fault.kind) {
    case Kind::pending:
      return groups_.defer(work, fault.row, fault.subject, record);
    case Kind::rule:
      return report_rule(work, fault, record);
    case Kind::unknown_row:
    case Kind::unexpected_row:
      return report_misplaced(row, fault);
    case Kind::malformed:
    case Kind::diagnosed:
      return report_unsound(
          row, fault.kind == Kind::diagnosed ? &work.diagnoses[fault.subject] : nullptr, record);
    case Kind::bad_embedded: {
      const spec::Table& table = file_.spec().table(fault.subject);
      return recorder_.report(
          table.origin == spec::Origin::json ? codes::kBuild : codes::kFieldCount, Severity::error,
          fault.subject, record,
          [&](Finding& finding) { describe_embedded(row, table, locator(), finding); });
    }
    default:
      return report_key(work, fault, record);
  }
}

bool Merger::is_repeat(Once once, std::uint32_t topic, Recorder::RecordId record) {
  if (said_.emplace(once, topic).second) return false;
  recorder_.hold(record);
  return true;
}

void Merger::report_misplaced(const RowView& row, const Fault& fault) {
  const auto state = static_cast<spec::Structure::StateId>(fault.subject);
  const auto table =
      fault.kind == Kind::unknown_row ? std::nullopt : std::optional(to_u32(fault.detail));
  if (const auto shift = table ? std::nullopt : find_shifted_marker(row, state)) {
    return report_unsound(row, &*shift, std::nullopt);
  }
  recorder_.report(table ? codes::kUnexpectedRow : codes::kUnknownRow, Severity::error,
                   table.value_or(kNone), std::nullopt, [&](Finding& finding) {
                     Locator(row, recorder_.wants_excerpts()).at_row(finding);
                     describe_misplaced(row, table, state, finding);
                   });
}

void Merger::report_unsound(const RowView& row, const Diagnosis* diagnosis,
                            Recorder::RecordId record) {
  const Code& code = diagnosis != nullptr ? *diagnosis->code : code_of_malformed(row);
  const bool is_shifted = row.has_table() && file_.surveyed(row.table_id()).shift;
  if (is_shifted || &code == &codes::kUnclosedQuote) record.reset();

  std::optional<Once> once;
  if (diagnosis != nullptr && diagnosis->is_of_file) {
    once = Once::shift;
  } else if (row.has_table() && file_.surveyed(row.table_id()).wrong_width == row.row().width) {
    once = Once::width;
  } else if (diagnosis == nullptr && file_.survey.trims_rows &&
             is_trimmed(file_, row.typed().batch, row.row(), row.table())) {
    once = Once::trimming;
  } else if (diagnosis == nullptr && looks_like_windows_1252(row)) {
    once = Once::encoding;
  }
  if (once && is_repeat(*once, once == Once::width || is_shifted ? row.table_id() : kNone, record))
    return;

  recorder_.report(code, Severity::error, row.table_id(), record, [&](Finding& finding) {
    const Locator locator(row, recorder_.wants_excerpts());
    if (diagnosis != nullptr) {
      describe_diagnosis(row, *diagnosis, locator, finding);
    } else {
      describe_malformed(row, locator, finding);
    }
    if (once && !is_shifted)
      finding.wording.help =
          with_note(finding.wording.help, "later rows like it wait too, and are not listed");
  });
}

/// After a lost row every later number is out by the same, and only the first of them says
/// anything.
bool Merger::continues_slip(const plan::Rule& rule, const RowView& row) {
  const spec::Value stated = spec::value_of(row.own_field(rule.columns[0]), spec::Type::number);
  if (!stated.known()) return false;
  const Decimal expected = row.read(*rule.counter).number();
  const Slip slip{expected, stated.number() - expected};
  const auto [entry, is_first] = slips_.try_emplace(
      rule.counter->op == spec::Expression::Op::sequence ? row.table().base : kNone, slip);
  const Slip before = std::exchange(entry->second, slip);
  return !is_first && expected == before.at + Decimal::of(1) && slip.by.exact() &&
         slip.by == before.by;
}

void Merger::report_rule(const Work& work, const Fault& fault, Recorder::RecordId record) {
  const plan::Rule& rule = file_.plan.rules[fault.subject];
  const bool on_root = is_on_grouped_root(file_.plan, rule);
  if (on_root && !records_.starts_record(work, fault.row)) return;
  const RowView row = work.view(fault);
  if (rule.counter != nullptr && continues_slip(rule, row)) {
    if (rule.severity == Severity::error) recorder_.hold(record);
    return;
  }
  const checks::Habit* habit = file_.habit_of(fault.subject);
  if (habit != nullptr && !habit->explains(row.own_field(rule.columns[0]).text)) habit = nullptr;
  const std::uint32_t column = habit != nullptr ? rule.table << 16U | rule.columns[0] : 0;
  if (habit != nullptr &&
      !said_.emplace(rule.severity == Severity::error ? Once::habit : Once::mild_habit, column)
           .second)
    return;

  // The values that pass may be misread too: 03/04 is a date either way.
  recorder_.report(fault.subject, habit != nullptr ? std::nullopt : record, [&](Finding& finding) {
    Locator(row, recorder_.wants_excerpts()).at_rule(finding, rule);
    if (on_root) finding.row = *record + 1;
    finding.wording = habit != nullptr ? habit->wording : rule.test->describe(row);
    if (rule.timing == plan::Timing::key) {
      finding.wording.message =
          Message("{} is already on line {}", finding.wording.message, fault.detail);
    }
    if (row.table().origin == spec::Origin::json) {
      const spec::Column& cell = row.outermost().table().columns[row.table().host_column];
      finding.wording.message =
          Message("in item {} of {}, {}", row.sequence(), cell.name, finding.wording.message);
    }
  });
}

void Merger::report_key(const Work& work, const Fault& fault, Recorder::RecordId record) {
  const Code* code = &codes::kValueMismatch;
  if (fault.kind == Kind::blank_key) code = &codes::kKey;
  if (fault.kind == Kind::duplicate) code = &codes::kDuplicate;
  if (fault.kind == Kind::missing_row) code = &codes::kMissingRow;
  const RowView row(work.typed, fault.row);
  const bool names_column = fault.kind == Kind::blank_key || fault.kind == Kind::disagrees;
  const auto& key = file_.layout().keyed_table ? file_.layout().key : file_.spec().record->key;
  const ColumnId column = names_column ? fault.subject : key[0];

  recorder_.report(*code, Severity::error, row.table_id() << 16U | column, record,
                   [&](Finding& finding) {
                     Locator(row, recorder_.wants_excerpts()).at_column(finding, column);
                     finding.spec = file_.spec().record->place;
                     const std::string& root = file_.spec().table(file_.spec().record->root).name;
                     const Datum name = checks::key_datum(row, row.table().base, key);
                     Message& message = finding.wording.message;
                     if (fault.kind == Kind::blank_key) {
                       message = Message("{} is blank, so the row {}", finding.column,
                                         record ? "has no key" : "belongs to no " + root);
                     } else if (fault.kind == Kind::duplicate) {
                       message = Message("the key `{}` is already on line {}", name, fault.detail);
                     } else if (fault.kind == Kind::missing_row) {
                       message = Message("no {} has the key `{}`", root, name);
                     } else {
                       const auto id = to_u32(fault.detail);
                       message = Message("{} is `{}`, but the {} that starts on line {} has `{}`",
                                         finding.column, *finding.value, root, records_.line_of(id),
                                         records_.shared_value(id, column).datum());
                     }
                   });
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
  return complete;
}

}  // namespace flatproof::engine

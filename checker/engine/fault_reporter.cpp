#include "engine/fault_reporter.hpp"

#include <algorithm>
#include <utility>

#include "checks/codes.hpp"
#include "checks/unique.hpp"
#include "engine/describe.hpp"
#include "engine/reader_check.hpp"
#include "engine/shape.hpp"
#include "engine/stray_secret.hpp"

namespace flatproof::engine {

using Kind = Fault::Kind;

void FaultReporter::report(const Work& work, const Fault& fault, Recorder::RecordId record) {
  const RowView row = work.view(fault);
  const auto locator = [&] { return Locator(row, recorder_.wants_excerpts()); };
  switch (fault.kind) {
    case Kind::rule:
      return report_rule(work, fault, record);
    case Kind::unknown_row:
    case Kind::unexpected_row:
      return report_misplaced(row, fault);
    case Kind::malformed:
    case Kind::diagnosed:
      return report_unsound(
          row, fault.kind == Kind::diagnosed ? &work.diagnoses[fault.subject] : nullptr, record);
    case Kind::misread:
      return report_misread(work, fault, recorder_, record);
    case Kind::misfit:
      return report_misfit(work, fault, record);
    case Kind::bad_embedded: {
      const spec::Table& table = file_.spec().table(fault.subject);
      const Code& of_segments = file_.is_fixed(row.table()) ? codes::kEncoding : codes::kFieldCount;
      return recorder_.report(table.origin == spec::Origin::json ? codes::kBuild : of_segments,
                              Severity::error, fault.subject, record, [&](Finding& finding) {
                                describe_embedded(row, table, locator(), finding);
                              });
    }
    default:
      return report_key(work, fault, record);
  }
}

bool FaultReporter::is_repeat(Once once, std::uint32_t topic, Recorder::RecordId record) {
  if (said_.emplace(once, topic).second) return false;
  recorder_.hold(record);
  return true;
}

void FaultReporter::report_misplaced(const RowView& row, const Fault& fault) {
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

void FaultReporter::report_unsound(const RowView& row, const Diagnosis* diagnosis,
                                   Recorder::RecordId record) {
  const Code& code = diagnosis != nullptr ? *diagnosis->code : code_of_malformed(row);
  const bool is_shifted = row.has_table() && file_.surveyed(row.table_id()).shift;
  if (is_shifted || &code == &codes::kUnclosedQuote) record.reset();

  std::optional<Once> once;
  if (diagnosis != nullptr && diagnosis->is_of_file) {
    once = Once::shift;
  } else if (diagnosis == nullptr && file_.survey.trims_rows &&
             is_trimmed(file_, row.typed().batch, row.row(), row.table())) {
    once = Once::trimming;
  } else if (row.has_table() && file_.surveyed(row.table_id()).wrong_width == row.row().width) {
    once = Once::width;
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
bool FaultReporter::continues_slip(const plan::Rule& rule, const RowView& row) {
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

void FaultReporter::report_rule(const Work& work, const Fault& fault, Recorder::RecordId record) {
  const plan::Rule& rule = file_.plan.rules[fault.subject];
  const bool on_root = rule.is_on_grouped_root;
  if (on_root && !records_.starts_record(work, fault.row)) return;
  const RowView row = work.view(fault);
  if (rule.source->derivation) recorder_.count_miss(*rule.source->derivation, row, record);
  if (rule.counter != nullptr && continues_slip(rule, row)) {
    if (rule.severity == Severity::error) recorder_.hold(record);
    return;
  }
  const checks::Habit* habit = file_.habit_of(fault.subject);
  if (habit != nullptr && !habit->explains(row.own_field(rule.columns[0]).text)) habit = nullptr;
  const std::uint32_t column =
      habit != nullptr && !habit->is_of_file ? rule.table << 16U | rule.columns[0] : kNone;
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
    name_json_item(row, finding.wording.message);
    recorder_.hide_values(may_hold_stray_secret(work, fault.row));
  });
}

bool FaultReporter::has_own_error(const Work& work, const Fault& fault) const {
  return std::ranges::any_of(work.faults_of(fault.row), [&](const Fault& other) {
    const plan::Rule* rule = other.kind == Kind::rule ? &file_.plan.rules[other.subject] : nullptr;
    return rule != nullptr && !rule->is_on_grouped_root && rule->severity == Severity::error &&
           rule->columns == std::vector{fault.subject} && other.inner_table == fault.inner_table &&
           other.inner_row == fault.inner_row;
  });
}

void FaultReporter::report_misfit(const Work& work, const Fault& fault, Recorder::RecordId record) {
  if (has_own_error(work, fault)) return;
  const RowView row = work.view(fault);
  // Its topic is kept apart from those of cells of child rows, which are tables.
  recorder_.report(codes::kBuild, Severity::error, (row.table_id() + 1) << 16U | fault.subject,
                   record, [&](Finding& finding) {
                     Locator(row, recorder_.wants_excerpts()).at_column(finding, fault.subject);
                     finding.wording = work.output.misfits[fault.detail].wording;
                     finding.spec = work.output.misfits[fault.detail].spec;
                     name_json_item(row, finding.wording.message);
                     recorder_.hide_values(may_hold_stray_secret(work, fault.row));
                   });
}

void FaultReporter::report_key(const Work& work, const Fault& fault, Recorder::RecordId record) {
  // A value that is wrong in itself is not also wrong for differing from the record's.
  if (fault.kind == Kind::disagrees && has_own_error(work, fault)) return recorder_.hold(record);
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
                     recorder_.hide_values(may_hold_stray_secret(work, fault.row));
                   });
}

}  // namespace flatproof::engine

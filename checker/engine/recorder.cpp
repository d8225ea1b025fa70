#include "engine/recorder.hpp"

#include <utility>

#include "engine/stray_secret.hpp"

namespace flatproof::engine {

namespace {

void mark(std::vector<bool>& records, std::uint64_t record) {
  if (record >= records.size()) records.resize(record + record / 2 + 1);
  records[record] = true;
}

}  // namespace

Recorder::Recorder(const plan::Plan& plan, FindingSink& sink) : plan_(plan), sink_(sink) {
  for (const plan::Rule& rule : plan.rules) kinds_.push_back({rule.code, rule.severity, kNone});
  for (const spec::Derivation& each : plan.spec.derivations)
    summary_.maps.push_back({each.name, each.map ? each.map->size() : 0});
}

std::size_t Recorder::kind_of(const Code& code, Severity severity, std::uint32_t topic) {
  for (std::size_t id = plan_.rules.size(); id < kinds_.size(); ++id) {
    if (kinds_[id].code == &code && kinds_[id].severity == severity && kinds_[id].topic == topic)
      return id;
  }
  kinds_.push_back({&code, severity, topic});
  return kinds_.size() - 1;
}

void Recorder::emit(std::size_t id, RecordId record, const std::function<void(Finding&)>& fill) {
  Finding finding;
  finding.code = kinds_[id].code->name;
  finding.severity = kinds_[id].severity;
  finding.kind = id;
  finding.record_number = record;
  hides_values_ = record && verdicts_.is_hidden(*record);
  fill(finding);
  if (hides_values_) leave_only_shapes(plan_.spec, finding);
  if (id < plan_.rules.size()) {
    const plan::Rule& rule = plan_.rules[id];
    finding.table = plan_.spec.table(rule.table).name;
    finding.column = rule.label;
    finding.spec = rule.source->place;
    finding.rule = rule.source->id;
    if (!rule.source->message.empty()) {
      // The rule's own words lead; ours still say what was found.
      const auto& [ours, help] = finding.wording;
      finding.wording = {Message("{}", rule.source->message),
                         help.empty() ? ours : with_note(ours, help)};
    } else if (rule.source->is_from_mapping()) {
      finding.wording.help = with_note(finding.wording.help, rule.source->reason);
    }
  }
  kinds_[id].wanted = sink_.add(finding);
}

void Recorder::hide_record(std::uint64_t record) { mark(verdicts_.hidden, record); }

void Recorder::hold(RecordId record) {
  verdicts_.all_wait |= !record;
  if (verdicts_.all_wait) return;
  if (!verdicts_.waits(*record)) ++waiting_;
  mark(verdicts_.by_record, *record);
}

void Recorder::count_miss(std::uint32_t derivation, const spec::Scope& row, RecordId record) {
  const spec::Derivation& missed = plan_.spec.derivations[derivation];
  if (!missed.map) return;
  ++summary_.maps[derivation].unmapped;
  if (near_miss_in(missed, row)) ++summary_.maps[derivation].near_misses;
  if (record && missed.missing == spec::Derivation::Missing::skip) mark(verdicts_.skips, *record);
}

void Recorder::note_total(const plan::Rule& rule, const RowView& row, Comparison comparison,
                          bool is_of_file) {
  constexpr std::size_t kMostListed = 200;
  not_compared_ += comparison == Comparison::not_made ? 1 : 0;
  if (!wants_excerpts() || (!is_of_file && comparison == Comparison::agrees)) return;
  if (summary_.listings.empty())
    summary_.listings.push_back(
        {"Control totals", {"Place", "Figure", "Stated", "Computed", "Outcome"}});
  Listing& totals = summary_.listings[0];
  // Batches leave room for their file.
  if (totals.rows.size() >= (is_of_file ? kMostListed : kMostListed / 2)) {
    ++totals.omitted;
    return;
  }
  const auto figures = rule.test->figures(row);
  const char* outcome = figures ? "agrees" : "not compared";
  const char* no_figure = comparison == Comparison::not_made ? "an error hides it" : "";
  totals.rows.push_back({fmt::format("{}:{}", row.file().name, row.typed().batch.line(row.row())),
                         row.table().name + "." + rule.label,
                         figures ? figures->first.text(Reveal::values) : "",
                         figures ? figures->second.text(Reveal::values) : no_figure,
                         comparison == Comparison::differs ? "differs" : outcome});
}

void Recorder::count_file(std::uint64_t rows, std::uint64_t skipped) {
  ++summary_.files;
  summary_.rows += rows;
  summary_.skipped += skipped;
}

Verdicts Recorder::count_records(std::uint64_t records) {
  summary_.records += records;
  summary_.waiting += verdicts_.all_wait ? records : waiting_;
  summary_.files_held += verdicts_.all_wait ? 1 : 0;
  for (std::uint64_t record = 0; record < verdicts_.skips.size(); ++record)
    summary_.skipped_records += verdicts_.is_skipped(record) ? 1 : 0;
  summary_.totals_not_compared += verdicts_.all_wait ? 0 : not_compared_;
  waiting_ = not_compared_ = 0;
  return std::exchange(verdicts_, {});
}

Summary Recorder::summary() const {
  Summary summary = summary_;
  for (const Kind& kind : kinds_) {
    summary.by_kind.push_back(kind.count);
    if (kind.count == 0) continue;
    summary.by_code[kind.code->name] += kind.count;
    summary.count(kind.severity, kind.count);
  }
  std::erase_if(summary.maps, [](const MapCount& each) { return each.size == 0; });
  return summary;
}

}  // namespace flatproof::engine

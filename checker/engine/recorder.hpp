#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/row_view.hpp"
#include "engine/verdicts.hpp"
#include "value/finding.hpp"

namespace flatproof::engine {

/// Counts every finding, keeps track of which records wait, and passes on the findings that the
/// sink still wants. A finding is built only if it will be shown.
class Recorder {
 public:
  /// The record of a finding, by its number from 0; or none, for a finding on the file as a whole.
  using RecordId = std::optional<std::uint64_t>;

  Recorder(const plan::Plan& plan, FindingSink& sink);

  [[nodiscard]] bool wants_excerpts() const { return sink_.wants_excerpts(); }

  /// `fill` gives the finding its place and its words.
  template <typename Fill>
  void report(plan::RuleId rule, RecordId record, Fill fill) {
    report_kind(rule, record, fill);
  }

  /// Findings of one code and one `topic`, such as a table, are like findings.
  template <typename Fill>
  void report(const Code& code, Severity severity, std::uint32_t topic, RecordId record,
              Fill fill) {
    report_kind(kind_of(code, severity, topic), record, fill);
  }

  /// While a finding is being filled: its row may have a secret in the wrong column.
  void hide_values(bool is_needed) { hides_values_ |= is_needed; }
  /// The same, for all findings on a record from now on.
  void hide_record(std::uint64_t record);

  /// Makes a record wait, or with none all of them.
  void hold(RecordId record);
  [[nodiscard]] bool holds_all() const { return verdicts_.all_wait; }

  /// Counts a row whose key a map lacks, and skips its record if the map says so.
  void count_miss(std::uint32_t derivation, const spec::Scope& row, RecordId record);

  enum class Comparison : std::uint8_t { agrees, differs, not_made };

  /// Notes how a control total has fared, for the summary and the reports that list them.
  void note_total(const plan::Rule& rule, const RowView& row, Comparison comparison,
                  bool is_of_file);

  void count_file(std::uint64_t rows, std::uint64_t skipped);

  /// Ends a load: a file, with any files of its child rows.
  Verdicts count_records(std::uint64_t records);

  [[nodiscard]] Summary summary() const;

 private:
  struct Kind {
    const Code* code;
    Severity severity;
    std::uint32_t topic;
    std::uint64_t count = 0;
    bool wanted = true;
  };

  std::size_t kind_of(const Code& code, Severity severity, std::uint32_t topic);

  template <typename Fill>
  void report_kind(std::size_t id, RecordId record, Fill fill) {
    ++kinds_[id].count;
    if (kinds_[id].severity == Severity::error) hold(record);
    if (kinds_[id].wanted) emit(id, record, fill);
  }

  void emit(std::size_t id, RecordId record, const std::function<void(Finding&)>& fill);

  const plan::Plan& plan_;
  FindingSink& sink_;
  std::vector<Kind> kinds_;  // the rules, then the engine's own as they turn up
  Summary summary_;          // its `maps` are by derivation

  bool hides_values_ = false;  // of the finding in hand

  // Of the load in hand.
  Verdicts verdicts_;
  std::uint64_t waiting_ = 0;
  std::uint64_t not_compared_ = 0;
};

}  // namespace flatproof::engine

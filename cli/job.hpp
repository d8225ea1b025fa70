// What the commands share.
#pragma once

#include <memory>

#include "cli/commands.hpp"

namespace flatproof::cli {

struct Outcome {
  Summary summary;
  engine::Verdicts verdicts;  // of the last load
};

/// Checks the job's files, with a progress bar if standard error is a terminal.
[[nodiscard]] Outcome run_engine(const Job& job, const plan::Plan& plan, FindingSink& sink,
                                 engine::Options options, const Console& console);

/// Shows the job's one load to an observer. Throws `Error` unless its verdicts are as they were.
void read_again(const Job& job, const plan::Plan& plan, const engine::Verdicts& verdicts,
                engine::Observer& observer, const Console& console);

/// The job's files, opened, a load at a time. Throws `Error` if they do not make whole loads.
void for_each_load(const Job& job, const spec::Spec& spec,
                   const std::function<void(std::span<engine::Input>)>& visit);

/// For data that must pass: throws at the first finding of the layout or its rules that is as
/// severe as `least`.
class Objection : public FindingSink {
 public:
  Objection(Severity least, Error (*error_for)(const Finding&))
      : least_(least), error_for_(error_for) {}

  bool add(const Finding& finding) override {
    if (finding.rule == "reader" || finding.severity < least_) return false;
    throw error_for_(finding);
  }

 private:
  Severity least_;
  Error (*error_for_)(const Finding&);
};

/// A report in the job's format.
[[nodiscard]] std::unique_ptr<reports::Report> make_report(const Job& job, reports::Output& output);

/// The job's report, in its format and to its output.
class Reporting {
 public:
  /// `inputs` is what the job reads beside its own files, and so must not overwrite.
  Reporting(const Job& job, const Names& inputs, const Console& console);

  [[nodiscard]] FindingSink& sink() { return *report_; }
  [[nodiscard]] Exit finish(const Summary& summary);

 private:
  const Job& job_;
  std::unique_ptr<reports::Output> file_;
  reports::Output& output_;
  std::unique_ptr<reports::Report> report_;
};

[[nodiscard]] Exit exit_for(const Job& job, const Summary& summary);
/// Empty if it is not set.
[[nodiscard]] std::string_view environment(const char* name);
[[nodiscard]] bool wants_colour(const reports::Output& output);

/// A notice, if the totals in the files of `--waiting` leave out amounts that could not be read.
void mention_partial_totals(const Summary& summary, const Names& waiting, const Console& console);

}  // namespace flatproof::cli

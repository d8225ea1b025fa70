#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "reports/output.hpp"
#include "value/finding.hpp"

namespace flatproof::reports {

struct Style {
  bool colour = false;
  std::uint64_t max_findings = std::numeric_limits<std::uint64_t>::max();

  // For the formats of CI, whose output many can read.
  Reveal reveal = Reveal::shapes;
  std::optional<Severity> failing = Severity::error;  // the least that fails the run
  std::string command{};                              // such as "check"
  Names inputs{};                                     // as the command line has them
};

/// A view of the findings of one run.
class Report : public FindingSink {
 public:
  virtual void finish(const Summary& summary) = 0;
};

/// Like findings together, the first few of each with an excerpt, then the verdict.
[[nodiscard]] std::unique_ptr<Report> text_report(Output& output, const Style& style);

/// Every finding as it comes, then the summary.
[[nodiscard]] std::unique_ptr<Report> json_report(Output& output, const Style& style);

/// Every finding as it comes, for a spreadsheet.
[[nodiscard]] std::unique_ptr<Report> csv_report(Output& output, const Style& style);

/// A test case for each kind of finding.
[[nodiscard]] std::unique_ptr<Report> junit_report(Output& output, const Style& style);

/// SARIF 2.1.0, with no more results than GitHub's code scanning keeps.
[[nodiscard]] std::unique_ptr<Report> sarif_report(Output& output, const Style& style);

/// Workflow commands that annotate lines. Markdown for the run's page goes to `step_summary`, if
/// there is one.
[[nodiscard]] std::unique_ptr<Report> github_report(Output& output,
                                                    std::unique_ptr<Output> step_summary,
                                                    const Style& style);

/// One page that needs nothing else, not even a script.
[[nodiscard]] std::unique_ptr<Report> html_report(Output& output, const Style& style);

}  // namespace flatproof::reports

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

}  // namespace flatproof::reports

#include "analyze/lint.hpp"

#include "cli/job.hpp"

namespace flatproof::cli {

Exit lint(const Job& job, const Console& console) {
  analyze::Remarks remarks;
  Names inputs;
  for (const std::string& path : job.files)
    std::ranges::copy(analyze::lint(path, remarks), std::back_inserter(inputs));
  remarks.sort();
  Reporting report(job, inputs, console);
  Summary summary = remarks.deliver(report.sink());
  summary.files = job.files.size();
  summary.closing = "in " + counted(summary.files, "spec");
  return report.finish(summary);
}

}  // namespace flatproof::cli

#include "cli/files.hpp"
#include "cli/job.hpp"
#include "reports/jsonl.hpp"

namespace flatproof::cli {

Exit convert(const Job& job, const Console& console) {
  const plan::Plan plan(spec::load(job.spec));
  const auto file = open_output(job, plan.spec.files);
  reports::JsonLines rows(plan.spec, file ? *file : console.out);
  const auto report = text_report(
      console.err, {.colour = wants_colour(console.err), .max_findings = job.max_findings});

  const Summary summary = run_engine(job, plan, *report, {.rows = &rows}, console).summary;
  console.out.commit();
  if (summary.errors + summary.warnings > 0) report->finish(summary);

  // Whatever picks the file up cannot see the exit status, and would load part of a bad feed.
  const Exit status = exit_for(job, summary);
  if (file && status == Exit::passed) {
    file->commit();
  } else if (file) {
    console.err.write(printable(job.output) +
                      " was not written; --fail-on never writes the rows that can be read\n");
  }
  return status;
}

}  // namespace flatproof::cli

#include "cli/commands.hpp"
#include "cli/files.hpp"

namespace flatproof::cli {

Exit check(const Job& job, const std::string& format, const Console& console) {
  const plan::Plan plan(spec::load(job.spec));
  const auto file = open_output(job, plan.spec);
  reports::Output& output = file ? *file : console.out;
  const reports::Style style{.colour = wants_colour(output), .max_findings = job.max_findings};
  const auto report = format == "json" ? json_report(output, style) : text_report(output, style);

  const Summary summary = run_engine(job, plan, *report, nullptr, console);
  report->finish(summary);
  output.commit();
  return exit_for(job, summary);
}

}  // namespace flatproof::cli

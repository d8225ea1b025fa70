#include "analyze/orchestrate_settings.hpp"
#include "analyze/outline.hpp"
#include "cli/files.hpp"

namespace flatproof::cli {

Exit show(const Job& job, bool for_orchestrate, const Console& console) {
  const plan::Plan plan(spec::load(job.spec));
  const auto file = open_output(job, plan.spec.files);
  reports::Output& output = file ? *file : console.out;
  output.write(for_orchestrate ? analyze::reader_settings(plan) : analyze::outline(plan));
  output.commit();
  return Exit::passed;
}

}  // namespace flatproof::cli

#include "cli/job.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "cli/files.hpp"
#include "cli/progress.hpp"

namespace flatproof::cli {

void for_each_load(const Job& job, const spec::Spec& spec,
                   const std::function<void(std::span<engine::Input>)>& visit) {
  const std::size_t files_a_load = spec.layouts.size();
  if (job.files.size() % files_a_load != 0) {
    Names tables;
    for (const spec::Layout& layout : spec.layouts)
      tables.push_back(spec.table(layout.data_table).name);
    throw Error(fmt::format("this rule set reads {} together, but got {}",
                            counted(files_a_load, "file"), job.files.size()),
                fmt::format("give the files of {} rows, in that order", listed(tables, "and")));
  }
  if (std::ranges::count(job.files, "-") > 1) throw Error("standard input can be read only once");
  for (std::size_t first = 0; first < job.files.size(); first += files_a_load) {
    std::vector<engine::Input> load;
    for (const std::string& path : std::span(job.files).subspan(first, files_a_load)) {
      load.push_back({path == "-" ? "<stdin>" : path, read::open_file(path)});
    }
    visit(load);
  }
}

Outcome run_engine(const Job& job, const plan::Plan& plan, FindingSink& sink,
                   engine::Options options, const Console& console) {
  ProgressBar bar(console.err, std::chrono::milliseconds(250));
  options.threads = job.threads;
  // Rows or findings that stream to the same screen would be written over.
  const bool shares_screen = console.out.is_terminal() && job.output.empty() &&
                             (options.rows != nullptr || !sink.wants_excerpts());
  if (console.err.is_terminal() && !shares_screen) options.progress = std::ref(bar);

  engine::Checker checker(plan, sink, options);
  engine::Verdicts verdicts;
  for_each_load(job, plan.spec,
                [&](std::span<engine::Input> load) { verdicts = checker.check(load); });
  return {checker.summary(), std::move(verdicts)};
}

Reporting::Reporting(const Job& job, const Names& inputs, const Console& console)
    : job_(job), file_(open_output(job, inputs)), output_(file_ ? *file_ : console.out) {
  const reports::Style style{.colour = wants_colour(output_), .max_findings = job.max_findings};
  report_ = job.format == "json" ? json_report(output_, style) : text_report(output_, style);
}

Exit Reporting::finish(const Summary& summary) {
  report_->finish(summary);
  output_.commit();
  return exit_for(job_, summary);
}

Exit exit_for(const Job& job, const Summary& summary) {
  std::uint64_t failing = summary.errors + (job.fail_on == "warning" ? summary.warnings : 0);
  if (job.fail_on == "note") failing = summary.findings();
  return failing > 0 && job.fail_on != "never" ? Exit::findings : Exit::passed;
}

bool wants_colour(const reports::Output& output) {
  const auto setting = [](const char* name) -> std::string_view {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
  };
  return output.is_terminal() && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

}  // namespace flatproof::cli

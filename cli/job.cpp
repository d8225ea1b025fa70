#include "cli/job.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "cli/files.hpp"
#include "cli/progress.hpp"
#include "reports/verdict.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

std::optional<Severity> least_failing(const Job& job) {
  for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
    if (job.fail_on == name_of(severity)) return severity;
  }
  return std::nullopt;
}

}  // namespace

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

void read_again(const Job& job, const plan::Plan& plan, const engine::Verdicts& verdicts,
                engine::Observer& observer, const Console& console) {
  NoFindings ignored;
  if (run_engine(job, plan, ignored, {.observer = &observer}, console).verdicts != verdicts)
    throw Error("the data changed while it was being read",
                "check it again once it has finished arriving");
}

std::unique_ptr<reports::Report> make_report(const Job& job, reports::Output& output) {
  Names inputs = job.files;
  if (!job.spec.empty()) inputs.insert(inputs.begin(), job.spec);
  const reports::Style style{
      wants_colour(output), job.max_findings, job.shows_values ? Reveal::values : Reveal::shapes,
      least_failing(job),   job.command,      inputs};
  if (job.format == "json") return json_report(output, style);
  if (job.format == "csv") return csv_report(output, style);
  if (job.format == "html") return html_report(output, style);
  if (job.format == "junit") return junit_report(output, style);
  if (job.format == "sarif") return sarif_report(output, style);
  if (job.format != "github") return text_report(output, style);
  const std::string step_summary(environment("GITHUB_STEP_SUMMARY"));
  return github_report(output, step_summary.empty() ? nullptr : open_to_append(step_summary),
                       style);
}

Reporting::Reporting(const Job& job, const Names& inputs, const Console& console)
    : job_(job),
      file_(open_output(job, inputs)),
      output_(file_ ? *file_ : console.out),
      report_(make_report(job, output_)) {}

Exit Reporting::finish(const Summary& summary) {
  report_->finish(summary);
  output_.commit();
  return exit_for(job_, summary);
}

Exit exit_for(const Job& job, const Summary& summary) {
  return reports::fails(summary, least_failing(job)) ? Exit::findings : Exit::passed;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool wants_colour(const reports::Output& output) {
  return output.is_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void mention_partial_totals(const Summary& summary, const Names& waiting, const Console& console) {
  if (summary.totals_not_compared == 0 || waiting.empty()) return;
  console.err.write(
      printable("note: the totals in " + listed(waiting, "and") +
                " leave out the amounts that cannot be read; add each as you mend it") +
      "\n");
}

}  // namespace flatproof::cli

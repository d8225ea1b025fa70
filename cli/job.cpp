#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/progress.hpp"

namespace flatproof::cli {

Summary run_engine(const Job& job, const plan::Plan& plan, FindingSink& sink,
                   engine::RowWriter* rows, const Console& console) {
  const std::size_t files_a_load = plan.spec.layouts.size();
  if (job.files.size() % files_a_load != 0) {
    Names tables;
    for (const spec::Layout& layout : plan.spec.layouts)
      tables.push_back(plan.spec.table(layout.data_table).name);
    throw Error(fmt::format("this rule set reads {} together, but got {}",
                            counted(files_a_load, "file"), job.files.size()),
                fmt::format("give the files of {} rows, in that order", listed(tables, "and")));
  }
  if (std::ranges::count(job.files, "-") > 1) throw Error("standard input can be read only once");

  ProgressBar bar(console.err, std::chrono::milliseconds(250));
  engine::Options options{.threads = job.threads, .rows = rows};
  // Rows or findings that stream to the same screen would be written over.
  const bool shares_screen = console.out.is_terminal() && job.output.empty() &&
                             (rows != nullptr || !sink.wants_excerpts());
  if (console.err.is_terminal() && !shares_screen) options.progress = std::ref(bar);
  engine::Checker checker(plan, sink, options);
  for (std::size_t first = 0; first < job.files.size(); first += files_a_load) {
    std::vector<engine::Input> load;
    for (const std::string& path : std::span(job.files).subspan(first, files_a_load)) {
      load.push_back({path == "-" ? "<stdin>" : path, read::open_file(path)});
    }
    checker.check(load);
  }
  return checker.summary();
}

Exit exit_for(const Job& job, const Summary& summary) {
  const std::uint64_t failing = summary.errors + (job.fail_on == "warning" ? summary.warnings : 0);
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

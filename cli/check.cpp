#include <fmt/core.h>

#include "cli/files.hpp"
#include "cli/job.hpp"
#include "compose/split.hpp"
#include "engine/load.hpp"
#include "reports/row_log.hpp"

namespace flatproof::cli {
namespace {

/// The files of `--ready` and `--waiting`, which appear together once both are whole.
class SplitFiles {
 public:
  SplitFiles(const Job& job, const Split& split, const spec::Spec& spec) {
    const std::size_t wanted = spec.layouts.size();
    if (job.files.size() != wanted || split.ready.size() != wanted ||
        split.waiting.size() != wanted) {
      throw Error("--ready and --waiting go together, once for each file of one load");
    }
    require_plain_files(job.files, "--ready and --waiting read the data twice");
    Job reads = job;
    reads.files.push_back(job.output);
    for (std::size_t i = 0; i < wanted; ++i) {
      destinations_.push_back(
          {open(split.ready[i], reads, spec), open(split.waiting[i], reads, spec)});
    }
  }

  void write(const Job& job, const plan::Plan& plan, const Outcome& outcome,
             const Console& console) {
    read_again(job, plan, outcome.verdicts, *compose::splitter(outcome.verdicts, destinations_),
               console);
    if (outcome.verdicts.all_wait)
      for_each_load(job, plan.spec,
                    [&](std::span<engine::Input> load) { keep_whole(load, destinations_); });
    if (outcome.summary.ready() > 0 && outcome.summary.ready() < outcome.summary.records)
      require_ready_to_pass(job, plan);
    for (const auto& file : files_) file->commit();
  }

 private:
  /// A rule may tie records together, as a batch that must balance does.
  void require_ready_to_pass(const Job& job, const plan::Plan& plan) {
    std::vector<engine::Input> load;
    for (std::size_t i = 0; i < files_.size(); i += 2) {
      const std::string path = files_[i]->draft();
      load.push_back({path, read::open_file(path)});
    }
    Objection objection(Severity::error, [](const Finding& finding) {
      return Error(finding.spec,
                   fmt::format("without the records that wait, the ready ones give {}: {}",
                               finding.code, finding.wording.message.text(Reveal::values)),
                   "neither file was written; make the rows that belong together one [record]");
    });
    engine::Checker(plan, objection, {.threads = job.threads}).check(load);
  }

  compose::ByteSink open(const std::string& path, Job& reads, const spec::Spec& spec) {
    reads.output = path == "-" ? "/dev/stdout" : path;
    std::unique_ptr<reports::Output> opened = open_output(reads, spec.files);
    if (opened->draft().empty()) opened = open_spool(*pipes_.emplace_back(std::move(opened)));
    reports::Output& file = *files_.emplace_back(std::move(opened));
    reads.files.push_back(path);
    return [&file](std::string_view bytes) { file.write(bytes); };
  }

  std::vector<std::unique_ptr<reports::Output>> pipes_;  // that some of the files go to at the end
  std::vector<std::unique_ptr<reports::Output>> files_;
  std::vector<compose::Destinations> destinations_;
};

std::unique_ptr<reports::Output> open_log(Job job, const Split& split, const spec::Spec& spec) {
  if (split.log.empty()) return nullptr;
  if (job.files.size() != spec.layouts.size()) throw Error("--log is for one load at a time");
  require_plain_files(job.files, "--log reads the data twice");
  job.files.push_back(std::exchange(job.output, split.log == "-" ? "/dev/stdout" : split.log));
  for (const Names* others : {&split.ready, &split.waiting})
    job.files.insert(job.files.end(), others->begin(), others->end());
  return open_output(job, spec.files);
}

}  // namespace

Exit check(const Job& job, const Split& split, const Console& console) {
  const plan::Plan plan(engine::load(job.spec));
  wsdl::require_whole(plan.mapping.get());
  std::optional<SplitFiles> files;
  if (!split.ready.empty() || !split.waiting.empty()) files.emplace(job, split, plan.spec);
  const std::unique_ptr<reports::Output> log_file = open_log(job, split, plan.spec);
  Reporting report(job, plan.spec.files, console);
  std::optional<reports::RowLog> log;
  if (log_file) log.emplace(report.sink(), *log_file);

  const Outcome outcome = run_engine(job, plan, log ? *log : report.sink(), {}, console);
  if (log) {
    log->take_verdicts(outcome.verdicts);
    read_again(job, plan, outcome.verdicts, *log, console);
  }
  if (files) files->write(job, plan, outcome, console);
  if (log) log_file->commit();
  mention_partial_totals(outcome.summary, split.waiting, console);
  return report.finish(outcome.summary);
}

}  // namespace flatproof::cli

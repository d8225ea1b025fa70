#include "infer/infer.hpp"

#include "analyze/remarks.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "read/spill.hpp"

namespace flatproof::cli {
namespace {

std::optional<infer::Sample> open_sample(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const std::unique_ptr<read::Source> source = read::open_file(path);
  if (path != "-" && source->size())
    return {{path, *source->size(),
             [path](std::uint64_t offset) { return read::open_file(path, offset); }}};
  const auto copy = std::make_shared<read::Spill>();
  copy->append(*source);
  return {{path, copy->size(),
           [copy](std::uint64_t offset) { return copy->open(offset, copy->size() - offset); }}};
}

}  // namespace

Exit infer(const Job& job, const std::string& sheet, const Console& console) {
  if (job.files.empty() && sheet.empty()) throw Error("infer needs a SAMPLE, a --sheet, or both");
  const auto file = open_output(job, {sheet});
  infer::Drafted drafted = infer::infer(open_sample(job.files.empty() ? "" : job.files[0]),
                                        open_sample(sheet), job.threads);
  reports::Output& output = file ? *file : console.out;
  output.write(drafted.layout);
  output.commit();

  analyze::Remarks remarks;
  for (Finding& finding : drafted.findings) remarks.add(std::move(finding));
  const auto report = make_report(job, console.err);
  Summary summary = remarks.deliver(*report);
  summary.files = job.files.size() + (sheet.empty() ? 0 : 1);
  summary.closing = "in drafting the layout";
  // One who does not see the draft must hear of its questions.
  const bool has_unseen_doubts = file && drafted.doubts > 0;
  if (has_unseen_doubts)
    summary.closing += "; it has " + counted(drafted.doubts, "\"Unsure\" note") + " to settle";
  if (summary.findings() > 0 || has_unseen_doubts || job.format != "text") report->finish(summary);
  return exit_for(job, summary);
}

}  // namespace flatproof::cli

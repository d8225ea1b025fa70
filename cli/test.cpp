#include <algorithm>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "checks/spec_codes.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "fuzz/suite.hpp"

namespace flatproof::cli {
namespace {

Names files_of(const std::vector<fuzz::Case>& cases) {
  Names files;
  std::set<std::string> specs;
  for (const fuzz::Case& fixture : cases) {
    files.append_range(std::array{fixture.place.file, fixture.spec});
    files.append_range(fixture.input_paths);
    specs.insert(fixture.spec);
  }
  std::vector<Error> left_to_the_cases;
  for (const std::string& path : specs)
    spec::Mistakes(left_to_the_cases).attempt([&] { files.append_range(spec::load(path).files); });
  return files;
}

}  // namespace

Exit test(const Job& job, const TestOptions& options, const Console& console) {
  const std::string usual = std::filesystem::is_directory("fixtures") ? "fixtures" : ".";
  const std::vector<fuzz::Case> cases =
      fuzz::find_cases(options.folder.empty() ? usual : options.folder);
  Reporting report(job, job.output.empty() ? Names() : files_of(cases), console);

  const bool mutates = options.mutates || options.least_score;
  analyze::Remarks remarks;
  const fuzz::Tally tally = run_suite(cases,
                                      {options.updates, mutates, options.writes_missing,
                                       [](auto& file) { write_file(file.first, file.second); }},
                                      remarks);
  remarks.sort();
  remarks.heed({});
  if (options.least_score && static_cast<double>(tally.noticed) * 100 <
                                 *options.least_score * static_cast<double>(tally.mutants)) {
    const auto survivor =
        std::ranges::find(remarks.all(), codes::kSurvivingMutant.name, &Finding::code);
    remarks.add({codes::kSurvivingMutant, Severity::error,
                 Place{survivor != remarks.all().end() ? survivor->file : cases[0].spec},
                 fmt::format("the mutation score is {}%, below --min-score {}", tally.score(),
                             *options.least_score),
                 "--write-missing writes the cases that would raise it"});
  }

  Summary summary = remarks.deliver(report.sink());
  summary.files = tally.cases;
  summary.closing = fmt::format("in {}: {} passed, {} failed", counted(tally.cases, "case"),
                                with_commas(tally.cases - tally.failed - tally.updated),
                                with_commas(tally.failed));
  if (tally.updated > 0) summary.closing += fmt::format(", {} updated", with_commas(tally.updated));
  if (tally.written > 0)
    summary.closing += fmt::format("; wrote {} more", with_commas(tally.written));
  for (const auto& [name, figure] : {std::pair("cases", tally.cases),
                                     {"failed", tally.failed},
                                     {"updated", tally.updated},
                                     {"written", tally.written}})
    summary.figures.emplace_back(name, std::to_string(figure));
  if (mutates) {
    summary.closing +=
        fmt::format("\nThe cases notice {} of {}: a score of {}%", with_commas(tally.noticed),
                    counted(tally.mutants, "mutant"), tally.score());
    for (const auto& [name, figure] : {std::pair("mutants", tally.mutants),
                                       {"noticed", tally.noticed},
                                       {"score", tally.score()}})
      summary.figures.emplace_back(name, std::to_string(figure));
  }
  return report.finish(summary);
}

}  // namespace flatproof::cli

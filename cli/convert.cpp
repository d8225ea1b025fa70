#include <algorithm>
#include <filesystem>
#include <utility>

#include "cli/files.hpp"
#include "cli/job.hpp"
#include "compose/read_back.hpp"
#include "engine/load.hpp"
#include "reports/csv_row.hpp"
#include "reports/jsonl.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

/// A record's last row may be what skips it, so its first cannot be written without a look ahead.
engine::Verdicts find_skipped(const Job& job, const plan::Plan& plan, const Console& console) {
  if (!std::ranges::contains(plan.spec.derivations, spec::Derivation::Missing::skip,
                             &spec::Derivation::missing))
    return {};
  if (job.files.size() != plan.spec.layouts.size())
    throw Error(R"(with missing = "skip", convert takes one load at a time)");
  require_plain_files(job.files, R"(with missing = "skip", convert reads the data twice)");
  NoFindings ignored;
  return run_engine(job, plan, ignored, {}, console).verdicts;
}

/// What is secret on one side is secret on the other, and so is all that is derived from it there.
std::pair<spec::Spec, spec::Spec> load_sharing_secrets(const std::string& from,
                                                       const std::string& to) {
  for (spec::Loading loading;;) {
    std::pair both(engine::load(from, loading), engine::load(to, loading));
    Names secrets;
    std::ranges::merge(secrets_of(both.first), secrets_of(both.second),
                       std::back_inserter(secrets));
    if (std::exchange(loading.secrets, secrets) == secrets) return both;
  }
}

std::optional<std::string> line_end_for(const std::string& word, const spec::Framing& framing) {
  if (word.empty()) return std::nullopt;
  const bool may_lack = framing.line_end == spec::LineEnd::none;
  if (word == "none" ? !may_lack
                     : framing.line_end != spec::LineEnd::usual && !framing.may_have_line_ends)
    throw Error(fmt::format("the layout does not allow --line-end {}", word));
  if (word == "none") return "";
  return word == "crlf" ? "\r\n" : "\n";
}

class Conversion {
 public:
  Conversion(spec::Spec source, const Job& job, const ConvertOptions& options,
             const Console& console)
      : job_(job),
        options_(options),
        console_(console),
        plan_(std::move(source)),
        selection_(plan_.spec, options.tables, options.columns) {}

  Exit to_text(bool is_csv) {
    if (!options_.settings.empty() || !options_.line_end.empty())
      throw Error("--set and --line-end are for --to LAYOUT");
    const auto file = open_output(job_, plan_.spec.files);
    reports::Output& output = file ? *file : console_.out;
    engine::Verdicts verdicts = find_skipped(job_, plan_, console_);
    reports::RowFormat format = reports::JsonRow(plan_.spec, selection_);
    if (is_csv) {
      const reports::CsvRow csv(plan_.spec, selection_);
      output.write(csv.header());
      format = csv;
    }
    reports::TextRows rows(format, output, std::move(verdicts));
    const auto report = make_report(job_, console_.err);
    const Summary summary = run_engine(job_, plan_, *report, {.rows = &rows}, console_).summary;
    console_.out.commit();

    // Whatever picks the file up cannot see the exit status, and would load part of a bad feed.
    const Exit status = finish(*report, summary);
    if (file && status == Exit::passed) file->commit();
    if (file && status != Exit::passed)
      notice(job_.output + " was not written; --fail-on never writes the rows that can be read");
    return status;
  }

  /// All or nothing, since a right trailer would hide any row that was left out.
  Exit to_layout(const plan::Plan& target) {
    if (!options_.columns.empty())
      throw Error("--columns is for --to jsonl and --to csv; a layout has its own");

    Names inputs = plan_.spec.files;
    inputs.insert(inputs.end(), target.spec.files.begin(), target.spec.files.end());
    const auto file = open_output(job_, inputs);
    const auto spool =
        file && !file->draft().empty() ? nullptr : open_spool(file ? *file : console_.out);
    reports::Output& output = spool ? *spool : *file;

    compose::Transcriber transcriber(
        plan_, target,
        {options_.settings, selection_.tables(),
         line_end_for(options_.line_end, target.spec.layouts[0].framing),
         find_skipped(job_, plan_, console_)},
        [&](std::string_view bytes) { output.write(bytes); });
    const compose::Matching& matching = transcriber.matching();
    if (!matching.left_out.empty())
      notice("The layout has no column for " + listed(matching.left_out, "or"));
    if (!matching.left_blank.empty())
      notice("The source has no column for " + listed(matching.left_blank, "or"));

    const auto report = make_report(job_, console_.err);
    Summary summary = run_engine(job_, plan_, *report, {.rows = &transcriber}, console_).summary;
    if (auto refusal = summary.errors == 0 ? transcriber.finish() : std::nullopt)
      compose::add_late_error(std::move(*refusal), *report, summary);
    if (summary.errors == 0)
      check_written(target, transcriber, {"the output", read::open_file(output.draft())},
                    job_.threads, *report, summary);

    if (finish(*report, summary) == Exit::passed && summary.errors == 0) {
      output.commit();
      return Exit::passed;
    }
    notice((file ? job_.output + " was not" : "Nothing was") + " written");
    return Exit::findings;
  }

 private:
  /// Standard error holds nothing but the report, if that is for a program.
  void notice(const std::string& text) const {
    if (job_.format == "text") console_.err.write(printable(text) + "\n");
  }

  Exit finish(reports::Report& report, const Summary& summary) const {
    if (summary.findings() > 0 || !summary.maps.empty() || job_.format != "text")
      report.finish(summary);
    return exit_for(job_, summary);
  }

  const Job& job_;
  const ConvertOptions& options_;
  const Console& console_;
  const plan::Plan plan_;
  const reports::Selection selection_;
};

}  // namespace

Exit convert(const Job& job, const ConvertOptions& options, const Console& console) {
  const std::string form = to_lower(options.to);
  const bool is_text = form == "csv" || form == "jsonl";
  if (std::error_code missing;
      !is_text && !spec::is_builtin(options.to) && !std::filesystem::exists(options.to, missing))
    throw Error(
        fmt::format("--to takes jsonl, csv or a layout, and there is no file {}", options.to));
  if (is_text)
    return Conversion(engine::load(job.spec), job, options, console).to_text(form == "csv");

  auto [source, target] = load_sharing_secrets(job.spec, options.to);
  if (source.layouts.size() > 1 || target.layouts.size() > 1)
    throw Error(
        "convert --to LAYOUT writes one file from one, but a spec here has files of child rows");
  target.reader.reset();
  return Conversion(std::move(source), job, options, console)
      .to_layout(plan::Plan(std::move(target)));
}

}  // namespace flatproof::cli

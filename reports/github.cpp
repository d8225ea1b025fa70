#include <span>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "reports/grouped.hpp"
#include "reports/verdict.hpp"
#include "value/text.hpp"

namespace flatproof::reports {
namespace {

/// GitHub shows ten annotations of each severity for a step, and the rest only in its log.
constexpr std::size_t kMostAnnotations = 100;
/// So many rows stay far below the 1 MiB that a step's summary may have.
constexpr std::size_t kMostRows = 100;
constexpr std::size_t kLongestCell = 300;

std::string as_data(const std::string& text) {
  return absl::StrReplaceAll(text, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}});
}

std::string as_property(const std::string& text) {
  return absl::StrReplaceAll(as_data(text), {{":", "%3A"}, {",", "%2C"}});
}

/// With a backslash before it, no punctuation means anything to Markdown.
std::string as_markdown(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (absl::ascii_ispunct(to_byte(c))) out += '\\';
    out += c == '\n' ? "\n\n" : std::string(1, c);
  }
  return out;
}

class GithubReport : public GroupedReport {
 public:
  GithubReport(Output& output, std::unique_ptr<Output> step_summary, const Style& style)
      : GroupedReport(style, kMostAnnotations, kMostAnnotations),
        output_(output),
        step_summary_(std::move(step_summary)) {}

  void finish(const Summary& summary) override {
    const std::vector<const Finding*> chosen = fairly_chosen(kMostAnnotations);
    for (const Finding* finding : chosen) annotate(*finding);
    if (summary.findings() > chosen.size())
      output_.write(fmt::format("The annotations leave out {}; the counts below are complete\n",
                                counted(summary.findings() - chosen.size(), "finding")));
    // The runner obeys the older form of a command anywhere in a line.
    output_.write(absl::StrReplaceAll(verdict_of(summary), {{"##[", "## ["}}));
    if (step_summary_) summarise(summary);
  }

 private:
  void annotate(const Finding& finding) {
    std::string place = "file=" + as_property(printable(path_in_checkout(finding.file)));
    if (finding.line > 0) place += fmt::format(",line={}", finding.line);
    if (finding.position > 0) place += fmt::format(",col={}", finding.position);
    output_.write(fmt::format(
        "::{} {},title={}::{}\n",
        finding.severity == Severity::note ? "notice" : name_of(finding.severity), place,
        as_property(title_of(finding)), as_data(account_of(finding, style().reveal))));
  }

  void summarise(const Summary& summary) {
    std::string text = fmt::format("### flatproof {}: {}\n\n{}", style().command,
                                   fails(summary, style().failing) ? "failed" : "passed",
                                   as_markdown(verdict_of(summary)));
    if (!groups().empty())
      text += "| Finding | Severity | Count | First at | Message |\n|---|---|--:|---|---|\n";
    const auto cell = [](const std::string& words) {
      return as_markdown(first_characters(printable(words), kLongestCell));
    };
    for (const Group& group : std::span(groups()).first(std::min(groups().size(), kMostRows))) {
      const Finding& first = group[0];
      text +=
          fmt::format("| {} | {} | {} | {} | {} |\n", cell(title_of(first)),
                      name_of(first.severity), with_commas(summary.by_kind[first.kind]),
                      cell(place_of(first)), cell(shown(first.wording.message, style().reveal)));
    }
    if (groups().size() > kMostRows)
      text += fmt::format("\nAnd {} more.\n", with_commas(groups().size() - kMostRows));
    step_summary_->write(text + "\n");
    step_summary_->commit();
  }

  Output& output_;
  std::unique_ptr<Output> step_summary_;
};

}  // namespace

std::unique_ptr<Report> github_report(Output& output, std::unique_ptr<Output> step_summary,
                                      const Style& style) {
  return std::make_unique<GithubReport>(output, std::move(step_summary), style);
}

}  // namespace flatproof::reports

#include "reports/grouped.hpp"
#include "reports/verdict.hpp"
#include "value/text.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::reports {
namespace {

constexpr std::size_t kMostInCase = 50;
constexpr std::size_t kMostInSuite = 5000;

std::string escaped(std::string_view text) {
  std::string out;
  wsdl::append_escaped(out, text);
  return out;
}

class JunitReport : public GroupedReport {
 public:
  JunitReport(Output& output, const Style& style)
      : GroupedReport(style, kMostInCase, kMostInSuite), output_(output) {}

  void finish(const Summary& summary) override {
    std::string cases;
    for (const Group& group : groups()) cases += case_of(group, summary.by_kind[group[0].kind]);

    // A last case stands for the run, so that there always is one, and a cut list cannot pass.
    const std::string verdict = escaped(verdict_of(summary));
    const bool fails_unlisted = failures_ == 0 && fails(summary, style().failing);
    failures_ += fails_unlisted ? 1 : 0;
    cases += fmt::format(
        "    <testcase classname=\"flatproof\" "
        "name=\"{}\">{}<system-out>{}</system-out></testcase>\n",
        style().command,
        fails_unlisted ? R"(<failure message="--max-findings left out what fails"/>)" : "",
        verdict);

    const std::string counts =
        fmt::format(R"(tests="{}" failures="{}" errors="0")", groups().size() + 1, failures_);
    output_.write(fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"flatproof\" {0}>\n"
        "  <testsuite name=\"flatproof {1}\" {0} skipped=\"0\">\n{2}  "
        "</testsuite>\n</testsuites>\n",
        counts, style().command, cases));
  }

 private:
  std::string case_of(const Group& group, std::uint64_t count) {
    const Finding& first = group[0];
    std::string body;
    for (const Finding& finding : group)
      body += fmt::format("{}: {}\n", place_of(finding), account_of(finding, style().reveal));
    if (count > group.size())
      body += fmt::format("and {} more\n", with_commas(count - group.size()));

    // Some readers drop a case whose name repeats.
    const std::string file = escaped(printable(path_in_checkout(first.file)));
    std::string name = title_of(first);
    if (const int repeat = ++names_[file + name]; repeat > 1) name += fmt::format(" ({})", repeat);

    const bool is_failure = style().failing && first.severity >= *style().failing;
    failures_ += is_failure ? 1 : 0;
    const std::string inside =
        is_failure
            ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", first.code,
                          escaped(shown(first.wording.message, style().reveal)), escaped(body))
            : fmt::format("<system-out>{}: {}</system-out>", name_of(first.severity),
                          escaped(body));
    return fmt::format("    <testcase classname=\"{0}\" name=\"{1}\" file=\"{0}\">{2}</testcase>\n",
                       file, escaped(name), inside);
  }

  Output& output_;
  std::size_t failures_ = 0;
  std::map<std::string, int> names_;
};

}  // namespace

std::unique_ptr<Report> junit_report(Output& output, const Style& style) {
  return std::make_unique<JunitReport>(output, style);
}

}  // namespace flatproof::reports

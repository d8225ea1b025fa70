#include "reports/csv.hpp"
#include "reports/report.hpp"

namespace flatproof::reports {
namespace {

class CsvReport : public Report {
 public:
  CsvReport(Output& output, const Style& style) : output_(output), most_(style.max_findings) {
    output_.write(spreadsheet_row(headings_));
  }

  bool add(const Finding& finding) override {
    if (listed_ == most_) return false;
    ++listed_;
    const auto number = [](std::uint64_t value) { return value == 0 ? "" : std::to_string(value); };
    const auto text = [](const std::optional<Datum>& value) {
      return value ? value->text(Reveal::values) : "";
    };
    output_.write(spreadsheet_row(
        {std::string(finding.code), std::string(name_of(finding.severity)),
         finding.wording.message.text(Reveal::values), finding.file, number(finding.line),
         number(finding.position), finding.table, number(finding.row), finding.column,
         text(finding.record), text(finding.value), finding.rule, finding.spec.file,
         number(finding.spec.line), finding.wording.help.text(Reveal::values),
         text(finding.example), finding.fix, std::string(finding.category)}));
    return true;
  }

  void finish(const Summary& summary) override {
    if (summary.findings() <= listed_) return;
    Names last{"", "",
               fmt::format("With --max-findings, this list leaves out {}",
                           counted(summary.findings() - listed_, "finding"))};
    last.resize(headings_.size());
    output_.write(spreadsheet_row(last));
  }

 private:
  const Names headings_{"code",      "severity",  "message", "file",    "line",  "position",
                        "table",     "row",       "column",  "record",  "value", "rule",
                        "spec_file", "spec_line", "help",    "example", "fix",   "category"};
  Output& output_;
  std::uint64_t most_;
  std::uint64_t listed_ = 0;
};

}  // namespace

std::unique_ptr<Report> csv_report(Output& output, const Style& style) {
  return std::make_unique<CsvReport>(output, style);
}

}  // namespace flatproof::reports


#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "reports/diagnostic.hpp"
#include "reports/grouped.hpp"
#include "reports/verdict.hpp"
#include "value/phrase.hpp"

namespace flatproof::reports {
namespace {

constexpr std::size_t kShownInFull = 3;
constexpr std::size_t kShownByLine = 8;

std::string about(const Finding& finding) {
  Names parts;
  if (finding.row > 0) parts.push_back(fmt::format("{} row {}", finding.table, finding.row));
  if (finding.record) parts.push_back("record " + finding.record->brief(Reveal::values));
  return fmt::to_string(fmt::join(parts, ", "));
}

Ink ink_of(Severity severity) {
  if (severity == Severity::note) return Ink::blue;
  return severity == Severity::error ? Ink::red : Ink::yellow;
}

class TextReport : public GroupedReport {
 public:
  TextReport(Output& output, const Style& style)
      : GroupedReport(style, kShownInFull + kShownByLine, SIZE_MAX), output_(output) {}

  [[nodiscard]] bool wants_excerpts() const override { return true; }

  void finish(const Summary& summary) override {
    for (const Group& group : groups()) write_group(group, summary.by_kind[group[0].kind]);
    if (is_cut(summary))
      output_.write(
          fmt::format("--max-findings cut the list at {}; the counts below are complete\n",
                      style().max_findings));
    output_.write(verdict_of(summary, style().colour));
  }

 private:
  void write_group(const std::vector<Finding>& group, std::uint64_t count) {
    const auto full = std::span(group).first(std::min(group.size(), kShownInFull));
    const Finding& first = group[0];
    const std::string& help = first.wording.help.text(Reveal::values);
    const bool one_help = std::ranges::all_of(
        full, [&](auto& each) { return each.wording.help.text(Reveal::values) == help; });

    Diagnostic diagnostic(style().colour, std::ranges::max(full, {}, &Finding::line).line);
    diagnostic.headline(ink_of(first.severity),
                        fmt::format("{}[{}]", name_of(first.severity), first.code),
                        first.wording.message.text(Reveal::values));
    for (const Finding& finding : full) {
      const std::string& message = finding.wording.message.text(Reveal::values);
      const std::string_view label =
          message == first.wording.message.text(Reveal::values) ? std::string_view() : message;
      diagnostic.place(finding.file, finding.line, finding.position, about(finding));
      if (const auto& excerpt = finding.excerpt) {
        diagnostic.excerpt(finding.line, excerpt->before.text(Reveal::values),
                           excerpt->marked.text(Reveal::values),
                           excerpt->after.text(Reveal::values), label);
      } else if (finding.is_in_spec()) {
        diagnostic.spec_excerpt(finding.spec, spec_lines_);
      } else {
        diagnostic.note("here", label);
      }
      if (!one_help) diagnostic.note("help", finding.wording.help.text(Reveal::values));
    }
    if (count > full.size())
      diagnostic.note("also", others(std::span(group).subspan(full.size()), count - full.size(),
                                     full.back().file));
    if (first.example) diagnostic.block("example", first.example->text(Reveal::values));
    if (!first.spec.file.empty() && !first.is_in_spec())
      diagnostic.note("spec", fmt::format("{}:{}", first.spec.file, first.spec.line));
    if (one_help) diagnostic.note("help", help);
    diagnostic.block("write", first.fix);
    output_.write(diagnostic.text() + "\n");
  }

  /// "12 more, on lines 7, 9, 30, ..."
  static std::string others(std::span<const Finding> listed, std::uint64_t count,
                            const std::string& file) {
    const bool one_file =
        std::ranges::all_of(listed, [&](const Finding& each) { return each.file == file; });
    Names places;
    for (const Finding& finding : listed) {
      places.push_back(one_file ? std::to_string(finding.line)
                                : fmt::format("{}:{}", finding.file, finding.line));
    }
    if (places.empty()) return with_commas(count) + " more";
    if (count > places.size()) places.emplace_back("...");
    const char* lines = count == 1 ? "on line" : "on lines";
    return fmt::format("{} more, {} {}", with_commas(count), one_file ? lines : "at",
                       fmt::join(places, ", "));
  }

  Output& output_;
  SpecLines spec_lines_;
};

}  // namespace

std::unique_ptr<Report> text_report(Output& output, const Style& style) {
  return std::make_unique<TextReport>(output, style);
}

}  // namespace flatproof::reports

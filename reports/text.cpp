#include "value/text.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "reports/diagnostic.hpp"
#include "reports/report.hpp"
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

bool is_in_spec(const Finding& finding) {
  return finding.file == finding.spec.file && finding.line == finding.spec.line;
}

Ink ink_of(Severity severity) {
  if (severity == Severity::note) return Ink::blue;
  return severity == Severity::error ? Ink::red : Ink::yellow;
}

class TextReport : public Report {
 public:
  TextReport(Output& output, const Style& style) : output_(output), style_(style) {}

  [[nodiscard]] bool wants_excerpts() const override { return true; }

  bool add(const Finding& finding) override {
    if (taken_ == style_.max_findings) return false;
    ++taken_;
    const auto [entry, added] = group_of_kind_.try_emplace(finding.kind, groups_.size());
    if (added) groups_.emplace_back();
    std::vector<Finding>& group = groups_[entry->second];
    group.push_back(finding);
    if (group.size() > kShownInFull) group.back().excerpt.reset();
    return group.size() < kShownInFull + kShownByLine;
  }

  void finish(const Summary& summary) override {
    for (const auto& group : groups_) {
      write_group(group, summary.by_kind[group[0].kind]);
    }
    if (taken_ == style_.max_findings && summary.findings() > taken_) {
      output_.write(fmt::format(
          "--max-findings cut the list at {}; the counts below are complete\n", taken_));
    }
    write_verdict(summary);
  }

 private:
  void write_group(const std::vector<Finding>& group, std::uint64_t count) {
    const auto full = std::span(group).first(std::min(group.size(), kShownInFull));
    const Finding& first = group[0];
    const std::string& help = first.wording.help.text(Reveal::values);
    const bool one_help = std::ranges::all_of(
        full, [&](auto& each) { return each.wording.help.text(Reveal::values) == help; });

    Diagnostic diagnostic(style_.colour, std::ranges::max(full, {}, &Finding::line).line);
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
      } else if (is_in_spec(finding)) {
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
    if (!first.spec.file.empty() && !is_in_spec(first))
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

  void write_map(const MapCount& map) {
    std::string text = fmt::format("Map {}: {}, {} unmapped", printable(map.name),
                                   counted(map.size, "key"), with_commas(map.unmapped));
    if (map.near_misses > 0)
      text += fmt::format(", {} only for leading zeros, letter case or spaces",
                          with_commas(map.near_misses));
    output_.write(text + "\n");
  }

  void write_verdict(const Summary& summary) {
    for (const MapCount& map : summary.maps) write_map(map);
    Names problems;
    if (summary.errors > 0) problems.push_back(counted(summary.errors, "error"));
    if (summary.warnings > 0) problems.push_back(counted(summary.warnings, "warning"));
    if (summary.notes > 0) problems.push_back(counted(summary.notes, "note"));
    if (problems.empty()) problems.emplace_back("no findings");
    if (!summary.closing.empty())
      return output_.write(fmt::format("{} {}\n", listed(problems, "and"), summary.closing));
    std::string where = counted(summary.rows, "row");
    if (summary.files > 1) where += " of " + counted(summary.files, "file");
    if (summary.files_held > 0 && summary.records > 0) {
      output_.write("An error in a file as a whole makes all of its records wait.\n");
    }
    std::string records = fmt::format("{} ready, {} waiting", counted(summary.ready(), "record"),
                                      with_commas(summary.waiting));
    if (summary.skipped_records > 0)
      records += fmt::format(", {} skipped", with_commas(summary.skipped_records));
    output_.write(
        fmt::format("{} in {}: {}\n", listed(problems, "and"), where,
                    painted(records, summary.errors > 0 ? Ink::red : Ink::green, style_.colour)));
  }

  Output& output_;
  Style style_;
  SpecLines spec_lines_;
  std::uint64_t taken_ = 0;
  std::vector<std::vector<Finding>> groups_;  // in the order of their first findings
  std::map<std::size_t, std::size_t> group_of_kind_;
};

}  // namespace

std::unique_ptr<Report> text_report(Output& output, const Style& style) {
  return std::make_unique<TextReport>(output, style);
}

}  // namespace flatproof::reports

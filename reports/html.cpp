#include <algorithm>
#include <span>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "reports/diagnostic.hpp"
#include "reports/grouped.hpp"
#include "reports/page_style.hpp"
#include "reports/ruler.hpp"
#include "reports/verdict.hpp"

// The page has no script, so that mail filters let it through and nothing in it can run. Radio
// buttons and style rules do the filtering.
namespace flatproof::reports {
namespace {

constexpr std::size_t kShownWithRuler = 3;
constexpr std::size_t kMostEach = 50;
constexpr std::size_t kMost = 2000;
constexpr std::size_t kMostGroups = 300;

std::string table_of(const Listing& listing) {
  std::string html = "<table><thead><tr>";
  for (const std::string& heading : listing.headings)
    html += fmt::format(R"(<th scope="col">{}</th>)", in_html(heading));
  html += "</tr></thead><tbody>\n";
  const auto outcome = static_cast<std::size_t>(std::ranges::find(listing.headings, "Outcome") -
                                                listing.headings.begin());
  for (const Names& row : listing.rows) {
    html += "<tr>";
    for (std::size_t i = 0; i < row.size(); ++i)
      html +=
          fmt::format("<td{}>{}</td>",
                      i == outcome ? fmt::format(R"( class="outcome {}")", in_html(row[i])) : "",
                      in_html(row[i]));
    html += "</tr>\n";
  }
  html += "</tbody></table>\n";
  return listing.omitted == 0 ? html
                              : html + fmt::format("<p class=\"quiet\">And {} more.</p>\n",
                                                   with_commas(listing.omitted));
}

std::string note_of(const char* label, const std::string& text, const char* tag = "span") {
  std::string lines;
  for (const std::string& line : Names(absl::StrSplit(text, '\n')))
    lines += (lines.empty() ? "" : "\n") + in_html(line);
  return text.empty() ? ""
                      : fmt::format("<div class=\"aside\"><b>{0}</b><{1}>{2}</{1}></div>\n", label,
                                    tag, lines);
}

std::string record_of(const Finding& finding) {
  return finding.record ? finding.record->brief(Reveal::values) : "";
}

class HtmlReport : public GroupedReport {
 public:
  HtmlReport(Output& output, const Style& style)
      : GroupedReport(style, kMostEach, kMost), output_(output) {}

  [[nodiscard]] bool wants_excerpts() const override { return true; }

  void finish(const Summary& summary) override {
    std::vector<const Group*> shown;
    for (const Group& group : groups()) shown.push_back(&group);
    std::ranges::stable_sort(shown, std::greater(),
                             [](const Group* group) { return group->front().severity; });
    shown.resize(std::min(shown.size(), kMostGroups));

    const bool has_failed = fails(summary, style().failing);
    write_head(has_failed, summary);
    write_verdict(has_failed, summary);
    for (const Listing& listing : summary.listings) {
      if (!listing.is_appendix) write_listing(listing);
    }
    if (summary.findings() > 0) write_findings(shown, summary);
    for (const Listing& listing : summary.listings) {
      if (listing.is_appendix) write_listing(listing);
    }
    output_.write("</main>\n<footer>flatproof " FLATPROOF_VERSION
                  ". A sensitive value is shown only as its shape, such as "
                  "999-99-9999.</footer>\n</body></html>\n");
  }

 private:
  /// Severities, and then codes, with their counts.
  static std::vector<std::pair<std::string_view, std::uint64_t>> filters_of(
      const Summary& summary) {
    std::vector<std::pair<std::string_view, std::uint64_t>> filters{
        {"error", summary.errors}, {"warning", summary.warnings}, {"note", summary.notes}};
    filters.insert(filters.end(), summary.by_code.begin(), summary.by_code.end());
    std::erase_if(filters, [](const auto& each) { return each.second == 0; });
    return filters;
  }

  [[nodiscard]] std::string command_line() const {
    const Names& inputs = style().inputs;
    return fmt::format("flatproof {} {}", style().command,
                       in_html(inputs.size() > 4 ? listed(inputs, "and")
                                                 : fmt::to_string(fmt::join(inputs, " "))));
  }

  void write_head(bool has_failed, const Summary& summary) {
    std::string rules;
    for (const auto& [name, count] : filters_of(summary))
      rules += fmt::format(
          "main:has([value=\"{0}\"]:checked) .group:not([data-is~=\"{0}\"]) {{ display: none; }}\n",
          name);
    output_.write(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}: {}</title>
<style>
{}@media screen {{
{}}}
</style></head><body>
)",
                              has_failed ? "Failed" : "Passed", command_line(), kPageStyle, rules));
  }

  void write_verdict(bool has_failed, const Summary& summary) {
    output_.write(fmt::format("<header class=\"{}\"><h1>{}</h1>\n<p class=\"quiet\">{}</p>\n",
                              has_failed ? "error" : "passed", has_failed ? "Failed" : "Passed",
                              command_line()));
    for (const std::string& line :
         Names(absl::StrSplit(verdict_of(summary), '\n', absl::SkipEmpty())))
      output_.write("<p>" + in_html(line) + "</p>\n");
    output_.write("</header>\n<main>\n");
  }

  void write_listing(const Listing& listing) {
    output_.write(
        fmt::format("<section><h2>{}</h2>\n{}</section>\n", listing.title, table_of(listing)));
  }

  void write_findings(const std::vector<const Group*>& shown, const Summary& summary) {
    output_.write(
        "<section><h2>Findings</h2>\n<fieldset><legend>Show</legend>\n<label><input type=\"radio\" "
        "name=\"show\" value=\"all\" checked> all</label>\n");
    for (const auto& [name, count] : filters_of(summary))
      output_.write(fmt::format(
          "<label><input type=\"radio\" name=\"show\" value=\"{0}\"> {0} <b>{1}</b></label>\n",
          name, with_commas(count)));
    output_.write("</fieldset>\n");

    std::uint64_t left = summary.findings();
    for (const Group* group : shown) {
      write_group(*group, summary.by_kind[group->front().kind]);
      left -= summary.by_kind[group->front().kind];
    }
    if (left > 0)
      output_.write(fmt::format("<p class=\"quiet\">This page leaves out {} of other kinds.</p>\n",
                                counted(left, "finding")));
    output_.write("</section>\n");
  }

  void write_group(const Group& group, std::uint64_t count) {
    const Finding& first = group[0];
    output_.write(fmt::format(
        "<details open class=\"group {0}\" data-is=\"{0} {1}\"><summary><span "
        "class=\"severity\">{0}</span> {2} <b>{3}</b></summary>\n",
        name_of(first.severity), first.code, in_html(title_of(first)), with_commas(count)));
    const std::size_t in_full = std::min(group.size(), kShownWithRuler);
    for (const Finding& finding : std::span(group).first(in_full)) write_finding(finding);

    Listing others{"", {"Also at", "Record", "Message"}, {}, count - group.size()};
    for (const Finding& finding : std::span(group).subspan(in_full))
      others.rows.push_back(
          {place_of(finding), record_of(finding), finding.wording.message.text(Reveal::values)});
    if (std::ranges::all_of(others.rows, [](const Names& row) { return row[1].empty(); })) {
      others.headings.erase(others.headings.begin() + 1);
      for (Names& row : others.rows) row.erase(row.begin() + 1);
    }
    if (count > in_full) output_.write(table_of(others));
    output_.write("</details>\n");
  }

  void write_finding(const Finding& finding) {
    std::string where = place_of(finding);
    if (finding.record) where += ", record " + record_of(finding);
    if (!finding.is_in_spec() && !finding.spec.file.empty())
      where += fmt::format(", by {}:{}", finding.spec.file, finding.spec.line);
    output_.write(fmt::format("<article><p>{}</p><p class=\"quiet\">{}</p>\n",
                              in_html(finding.wording.message.text(Reveal::values)),
                              in_html(where)));
    if (finding.excerpt) output_.write(ruler_of(*finding.excerpt));
    if (finding.is_in_spec())
      output_.write(note_of("Spec", std::string(spec_lines_.at(finding.spec)), "pre"));
    output_.write(note_of("Help", finding.wording.help.text(Reveal::values)));
    output_.write(
        note_of("Example", finding.example ? finding.example->text(Reveal::values) : "", "pre"));
    output_.write(note_of("Write", finding.fix, "pre") + "</article>\n");
  }

  Output& output_;
  SpecLines spec_lines_;
};

}  // namespace

std::unique_ptr<Report> html_report(Output& output, const Style& style) {
  return std::make_unique<HtmlReport>(output, style);
}

}  // namespace flatproof::reports

#include "reports/verdict.hpp"

#include "reports/diagnostic.hpp"
#include "value/text.hpp"

namespace flatproof::reports {
namespace {

std::string line_of(const MapCount& map) {
  std::string text = fmt::format("Map {}: {}, {} unmapped", printable(map.name),
                                 counted(map.size, "key"), with_commas(map.unmapped));
  if (map.near_misses > 0)
    text += fmt::format(", {} only for leading zeros, letter case or spaces",
                        with_commas(map.near_misses));
  return text + "\n";
}

}  // namespace

std::string verdict_of(const Summary& summary, bool colour) {
  std::string text;
  for (const MapCount& map : summary.maps) text += line_of(map);
  if (summary.totals_not_compared > 0 && summary.ready() > 0)
    text += fmt::format(
        "An error hides {}: until it is mended, a wrong amount in another row passes.\n",
        counted(summary.totals_not_compared, "control total"));

  Names problems;
  if (summary.errors > 0) problems.push_back(counted(summary.errors, "error"));
  if (summary.warnings > 0) problems.push_back(counted(summary.warnings, "warning"));
  if (summary.notes > 0) problems.push_back(counted(summary.notes, "note"));
  if (problems.empty()) problems.emplace_back("no findings");
  if (!summary.closing.empty())
    return text + fmt::format("{} {}\n", listed(problems, "and"), summary.closing);

  std::string where = counted(summary.rows, "row");
  if (summary.files > 1) where += " of " + counted(summary.files, "file");
  if (summary.files_held > 0 && summary.records > 0)
    text += "An error in a file as a whole makes all of its records wait.\n";
  std::string records = fmt::format("{} ready, {} waiting", counted(summary.ready(), "record"),
                                    with_commas(summary.waiting));
  if (summary.skipped_records > 0)
    records += fmt::format(", {} skipped", with_commas(summary.skipped_records));
  return text + fmt::format("{} in {}: {}\n", listed(problems, "and"), where,
                            painted(records, summary.errors > 0 ? Ink::red : Ink::green, colour));
}

bool fails(const Summary& summary, std::optional<Severity> least) {
  if (least == Severity::note) return summary.findings() > 0;
  return least && summary.errors + (least == Severity::warning ? summary.warnings : 0) > 0;
}

}  // namespace flatproof::reports

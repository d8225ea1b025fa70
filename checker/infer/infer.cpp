#include "infer/infer.hpp"

#include <ranges>

#include <fmt/core.h>

#include "infer/columns.hpp"
#include "infer/dialect.hpp"
#include "infer/heading.hpp"
#include "infer/proof.hpp"
#include "infer/rows.hpp"
#include "infer/sheet.hpp"
#include "infer/tables.hpp"
#include "infer/totals.hpp"

namespace flatproof::infer {
namespace {

void draft_from_sample(const Sample& sample, const std::optional<Sheet>& sheet, unsigned threads,
                       Draft& draft, std::vector<Finding>& findings) {
  const Names windows = read_windows(sample, draft);
  find_dialect(windows, sheet ? format_for(*sheet, windows) : std::nullopt, draft);
  draft.rows = read_rows(windows, draft.framing);
  if (draft.rows.empty()) throw Error(sample.name + " has no rows to draft a layout from");
  const Headings headings = draft.is_fixed()
                                ? take_underlined_headings(draft)
                                : take_headings(draft, sheet ? sheet->names() : Names());
  std::vector<Row> footer = take_footer(draft);
  if (!sheet || !find_tables(*sheet, draft)) find_tables(draft);
  find_total_row(draft);
  add_footer(std::move(footer), draft);
  find_structure(draft);
  find_columns(draft, headings);
  if (sheet) {
    fit_sheet(*sheet, draft, findings);
    find_echoes(draft, draft.structure);
  } else {
    doubt_few_rows(draft);
  }
  allow_short_rows(draft);
  drop_misfits(draft, findings);

  const bool may_cut = draft.is_fixed() && !sheet;
  if (draft.has_all_rows) find_totals(draft, {}, may_cut);
  if (draft.has_all_rows) drop_misfits(draft, findings);
  Proof proof = prove(draft, sample, threads, findings);
  if (!proof.census.empty()) find_totals(draft, proof.census, may_cut);
  for (Finding& error : proof.errors) {
    draft.doubts.push_back(
        fmt::format("the sample does not pass: line {} has {}", error.line, error.code));
    error.spec = {};
    findings.push_back(std::move(error));
  }
}

}  // namespace

Drafted infer(const std::optional<Sample>& sample, const std::optional<Sample>& sheet_file,
              unsigned threads) {
  Drafted drafted;
  std::optional<Sheet> sheet;
  if (sheet_file) sheet = read_sheet(*sheet_file, drafted.findings);
  Draft draft;
  if (sample) {
    draft_from_sample(*sample, sheet, threads, draft, drafted.findings);
  } else {
    draft_from_sheet(sheet.value(), draft);
  }
  if (sheet) draft.doubts.insert(draft.doubts.begin(), sheet->doubts.begin(), sheet->doubts.end());
  excuse_lints(draft);
  drafted.layout = to_toml(draft);
  drafted.doubts =
      std::ranges::distance(std::views::split(drafted.layout, std::string_view("Unsure: "))) - 1;
  return drafted;
}

}  // namespace flatproof::infer

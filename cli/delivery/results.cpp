#include "cli/delivery/results.hpp"

#include <algorithm>

#include "checks/send_codes.hpp"
#include "deliver/outcomes.hpp"
#include "reports/csv.hpp"

namespace flatproof::cli {

Results::Results(FindingSink& report, reports::Output* file, bool lists)
    : report_(report), file_(file), lists_(lists) {
  if (file_ != nullptr) file_->write("record,file,line,outcome,workday_id,category,code,message\n");
}

bool Results::add(const Finding& finding) {
  const bool keeps = wants_rows() && load_ && finding.severity == Severity::error;
  if (keeps)
    reasons_.try_emplace({*load_, finding.record_number}, finding.code,
                         finding.wording.message.text(Reveal::values));
  is_unwanted_.resize(std::max(is_unwanted_.size(), finding.kind + 1));
  if (!is_unwanted_[finding.kind]) {
    Finding sorted = finding;
    sorted.category = deliver::category_of(finding.code);
    is_unwanted_[finding.kind] = !report_.add(sorted);
  }
  return keeps || !is_unwanted_[finding.kind];
}

void Results::write_row(std::size_t load, std::uint64_t record, const deliver::Result& result,
                        const Finding& place) {
  if (!wants_rows()) return;
  Reason reason;
  auto checked = reasons_.find({load, record});
  if (checked == reasons_.end()) checked = reasons_.find({load, std::nullopt});
  if (checked != reasons_.end()) reason = checked->second;
  for (const deliver::Problem& problem : result.problems) {
    if (reason.first.empty() || reason.first == codes::kWarning.name)
      reason = {problem.code->name, problem.wording.message.text(Reveal::values)};
  }
  const Names row{place.record ? place.record->text(Reveal::values) : "",
                  place.file,
                  std::to_string(place.line),
                  std::string(deliver::kFates[static_cast<std::size_t>(result.fate)]),
                  result.workday_id,
                  std::string(reason.first.empty() ? "" : deliver::category_of(reason.first)),
                  std::string(reason.first),
                  reason.second};
  if (file_ != nullptr) file_->write(reports::spreadsheet_row(row));
  constexpr std::size_t kMostListed = 1000;
  std::vector<Names>& alike = listed_[result.is_in_workday() ? 1 : 0];
  if (lists_ && alike.size() < kMostListed) alike.push_back(row);
  ++rows_;
}

Listing Results::listing() const {
  Listing records{
      "Records",
      {"Record", "File", "Line", "Outcome", "Workday ID", "Category", "Code", "Message"}};
  for (const std::vector<Names>& alike : listed_)
    records.rows.insert(records.rows.end(), alike.begin(), alike.end());
  records.omitted = rows_ - records.rows.size();
  records.is_appendix = true;
  return records;
}

}  // namespace flatproof::cli

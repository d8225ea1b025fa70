#include "deliver/outcomes.hpp"

#include <algorithm>

#include "checks/send_codes.hpp"
#include "engine/locate.hpp"
#include "engine/stray_secret.hpp"

namespace flatproof::deliver {

std::string_view category_of(std::string_view code) {
  if (code == codes::kTransport.name) return kCategories[3];
  if (code == codes::kWarning.name) return kCategories[2];
  return kCategories[std::ranges::contains(codes::kOfSending, code, &Code::name) ? 1 : 0];
}

void Outcomes::visit(const engine::RowView& view, const Position& position) {
  if (position.starts_record) {
    const Result& result = (*results_)[position.record];
    for (const Problem& problem : result.problems) ahead_.emplace(problem.origin.row, &problem);
    if (on_record_) {
      Finding place;
      engine::Locator(view, false).at_row(place);
      if (may_hold_stray_secret(position.work, view.index()))
        engine::leave_only_shapes(plan_.spec, place);
      on_record_(position.record, result, place);
    }
  }
  while (!ahead_.empty() && ahead_.begin()->first == position.row)
    report(view, position.record, *ahead_.extract(ahead_.begin()).mapped());
}

void Outcomes::report(const engine::RowView& view, std::uint64_t record, const Problem& problem) {
  const wsdl::Mapping& mapping = *plan_.mapping;
  const Origin& origin = problem.origin;
  const auto [entry, is_new] =
      kinds_.try_emplace({problem.code, origin.part}, Kind{summary_.by_kind.size()});
  Kind& kind = entry->second;
  if (is_new) summary_.by_kind.push_back(0);
  const bool is_warning = problem.code == &codes::kWarning;
  ++summary_.by_kind[kind.id];
  ++summary_.by_code[problem.code->name];
  ++(is_warning ? summary_.warnings : summary_.errors);
  if (!kind.is_wanted) return;

  Finding finding;
  finding.code = problem.code->name;
  finding.severity = is_warning ? Severity::warning : Severity::error;
  finding.kind = kind.id;
  finding.wording = problem.wording;
  finding.spec = origin.part != nullptr ? origin.part->place : mapping.place;
  const engine::Locator locator(view, sink_.wants_excerpts());
  if (const auto column = origin.source ? mapping.sources[*origin.source].conversion->sole_column()
                                        : std::nullopt) {
    locator.at_column(finding, *column);
  } else {
    locator.at_row(finding);
  }
  const spec::TableId table = origin.part != nullptr ? origin.part->table : mapping.root;
  if (plan_.spec.table(table).origin == spec::Origin::grouped) {
    finding.table = plan_.spec.table(table).name;
    finding.row = record + 1;
  }
  name_json_item(view, finding.wording.message);
  kind.is_wanted = sink_.add(finding);
}

}  // namespace flatproof::deliver

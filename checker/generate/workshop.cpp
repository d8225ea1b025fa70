#include "generate/workshop.hpp"

#include <algorithm>

namespace flatproof::generate {

Workshop::Workshop(const plan::Plan& of, Mode how, std::uint64_t rows)
    : plan(of), mode(how), most_rows(rows), makers_(of.tables.size()) {
  constexpr std::uint64_t kInnerRowsEach = 8;
  const bool has_inner = std::ranges::any_of(plan.spec.tables, &spec::Table::is_embedded);
  limits_ = amount_limits(
      plan, (rows + 4) * (has_inner || plan.spec.layouts.size() > 1 ? kInnerRowsEach : 1));
  for (spec::LayoutId id = 0; id < plan.spec.layouts.size(); ++id) {
    writers.emplace_back(plan.spec, id);
    samplers_.emplace_back(plan.spec.layouts[id].framing);
  }
}

RowMaker& Workshop::maker(TableId table) {
  constexpr std::uint64_t kFewRows = 100;  // a file that someone may keep as a case
  if (!makers_[table]) {
    makers_[table] = std::make_unique<RowMaker>(
        claims, plan, table, samplers_[plan.spec.table(table).layout], mode, limits_);
    makers_[table]->avoids_limits = mode == Mode::plausible && most_rows <= kFewRows;
  }
  return *makers_[table];
}

}  // namespace flatproof::generate

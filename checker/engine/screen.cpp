// A group that opens and closes within one batch has its whole totals there. So its rules are
// judged on all cores, and the merge hears only of the rows that may fail.
#include <algorithm>

#include "engine/inspect.hpp"

namespace flatproof::engine {
namespace {

/// A table's rows, each with the totals of the stretch that it is in.
class WithTotals : public spec::Inputs {
 public:
  WithTotals(Columns& columns, const plan::Extent& extent, const Stretches& stretches)
      : columns_(columns), extent_(extent), stretches_(stretches) {}

  [[nodiscard]] std::size_t size() const override { return columns_.size(); }

  void read(const spec::Expression& leaf, std::span<spec::Value> values) override {
    if (!leaf.aggregate) return columns_.read(leaf, values);
    const auto& totals = stretches_.totals[extent_.index_of(*leaf.aggregate)];
    const auto rows = columns_.all();
    for (std::size_t i = 0; i < rows.size(); ++i)
      values[i] = spec::Value::of(totals[stretches_.of_row[rows[i]]]);
  }

 private:
  Columns& columns_;
  const plan::Extent& extent_;
  const Stretches& stretches_;
};

}  // namespace

void screen_group_rule(Work& work, plan::RuleId id) {
  const plan::Rule& rule = work.file().plan.rules[id];
  const auto rows = work.columns[rule.table].all();
  for (std::uint32_t extent = 0; extent < work.extents.size(); ++extent) {
    if (std::ranges::find(rule.extent_at, extent) == rule.extent_at.end()) continue;
    const Stretches& stretches = work.extents[extent];
    WithTotals inputs(work.columns[rule.table], work.file().layout_plan().extents[extent],
                      stretches);
    const spec::Values verdicts = evaluate(*rule.condition, inputs, work.scratch);

    // The first stretch and the last belong to groups that go on in other batches.
    const bool closes_any = !stretches.starts.empty() && !rule.totals_by_key;
    const std::uint32_t first_closed = closes_any ? stretches.starts.front() : 0;
    const std::uint32_t first_open = closes_any ? stretches.starts.back() : 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const bool may_fail =
          rows[i] < first_closed || rows[i] >= first_open || verdicts[i].objects();
      if (may_fail && rule.extent_at[work.typed.states[rows[i]]] == extent) {
        work.faults.push_back({rows[i], Fault::Kind::pending, id});
      }
    }
  }
}

}  // namespace flatproof::engine

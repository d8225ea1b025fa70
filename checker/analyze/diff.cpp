#include "analyze/diff.hpp"

#include <algorithm>

namespace flatproof::analyze {

Changes diff(const plan::Plan& before, const plan::Plan& after) {
  Changes changes;
  diff_shapes(before.spec, after.spec, changes);
  for (spec::LayoutId id = 0; id < std::min(before.layouts.size(), after.layouts.size()); ++id)
    diff_structures(before.spec, after.spec, id, changes);
  diff_derivations(before.spec, after.spec, changes);
  diff_mappings(before, after, changes);
  diff_rules(before, after, changes);
  std::ranges::stable_sort(
      changes, {}, [](const Change& each) { return std::tie(each.place.file, each.place.line); });
  return changes;
}

Verdict verdict_of(const Changes& changes) {
  Verdict proved = Verdict::same;
  for (const Change& change : changes) {
    if (change.verdict != Verdict::unknown) proved = proved | change.verdict;
  }
  // Nothing that is undecided could make `mixed` anything else.
  const bool is_open = proved != Verdict::mixed &&
                       std::ranges::contains(changes, Verdict::unknown, &Change::verdict);
  return is_open ? Verdict::unknown : proved;
}

}  // namespace flatproof::analyze

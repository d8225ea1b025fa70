#pragma once

#include <vector>

#include "analyze/change.hpp"
#include "plan/plan.hpp"

namespace flatproof::analyze {

using Changes = std::vector<Change>;

/// What the new plan accepts, rejects or reads otherwise than the old. None means provably the
/// same.
[[nodiscard]] Changes diff(const plan::Plan& before, const plan::Plan& after);

[[nodiscard]] Verdict verdict_of(const Changes& changes);

// The parts of `diff`.

/// What derived columns hold. Which keys pass is left to the rules.
void diff_derivations(const spec::Spec& before, const spec::Spec& after, Changes& changes);

/// Framing, tables, columns, records and the reader.
void diff_shapes(const spec::Spec& before, const spec::Spec& after, Changes& changes);

void diff_structures(const spec::Spec& before, const spec::Spec& after, spec::LayoutId layout,
                     Changes& changes);
void diff_mappings(const plan::Plan& before, const plan::Plan& after, Changes& changes);
void diff_rules(const plan::Plan& before, const plan::Plan& after, Changes& changes);

}  // namespace flatproof::analyze

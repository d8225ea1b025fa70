#pragma once

#include "engine/work.hpp"

namespace flatproof::engine {

/// Whether a secret may be in another column of a row that has the right shape: the row looks
/// shifted but got no repair, or fails only until a sensitive field and its neighbour change
/// places. `work.faults` is sorted.
[[nodiscard]] bool may_hold_stray_secret(const Work& work, std::uint32_t row);

/// For a finding on such a row, or on its record. It says why.
void leave_only_shapes(const spec::Spec& spec, Finding& finding);

}  // namespace flatproof::engine

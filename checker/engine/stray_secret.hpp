#pragma once

#include "engine/work.hpp"

namespace flatproof::engine {

/// Whether a row fails only until a sensitive field and its neighbour change places. The secret may
/// then be in the neighbour's column, so none of the row can be shown. `work.faults` is sorted.
[[nodiscard]] bool may_hold_stray_secret(const Work& work, std::uint32_t row);

/// Leaves only shapes in a finding on such a row, and says why.
void hide_stray_secret(const Work& work, std::uint32_t row, Finding& finding);

}  // namespace flatproof::engine

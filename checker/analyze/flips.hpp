#pragma once

#include <functional>
#include <map>
#include <span>

#include "analyze/remarks.hpp"
#include "engine/checker.hpp"

namespace flatproof::analyze {

struct Flips {
  std::uint64_t now_waiting = 0;
  std::uint64_t now_ready = 0;
};

/// Checks one load under both plans, and remarks on each record whose verdict differs. A record is
/// known by the line on which it starts.
void find_flips(const plan::Plan& before, std::span<engine::Input> old_load,
                const plan::Plan& after, std::span<engine::Input> new_load, Remarks& remarks,
                Flips& flips);

}  // namespace flatproof::analyze

#pragma once

#include <cstdint>
#include <vector>

#include "spec/structure.hpp"

namespace flatproof::engine {

/// A way to a state that passes over rows that are not there.
struct Detour {
  spec::Structure::Move move;
  std::uint32_t missing;
};

/// A way to every state, nearest first. Those that cannot follow at all are reached by starting
/// the file again.
[[nodiscard]] std::vector<Detour> detours_from(const std::vector<spec::Structure::State>& states,
                                               spec::Structure::StateId from);

/// The tables of the fewest rows that would let the file end.
[[nodiscard]] std::vector<spec::TableId> rows_to_end(
    const std::vector<spec::Structure::State>& states, spec::Structure::StateId from);

}  // namespace flatproof::engine

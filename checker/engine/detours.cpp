#include "engine/detours.hpp"

#include <algorithm>

namespace flatproof::engine {
namespace {

using spec::Structure;

struct Step {
  Detour detour;
  std::size_t previous;
};

/// Breadth first. The first step is `from` itself.
void search(const std::vector<Structure::State>& states, Detour from, std::vector<Step>& steps,
            std::vector<bool>& seen) {
  const std::size_t first = steps.size();
  steps.push_back({from, first});
  for (std::size_t i = first; i < steps.size(); ++i) {
    const Detour here = steps[i].detour;
    for (const Structure::Move& move : states[here.move.to].moves) {
      if (seen[move.to]) continue;
      seen[move.to] = true;
      steps.push_back(
          {{{move.to, std::min(move.kept, here.move.kept)}, here.missing + (i == first ? 0 : 1)},
           i});
    }
  }
}

constexpr std::uint16_t kAllGroups = 0xFFFF;

}  // namespace

std::vector<Detour> detours_from(const std::vector<Structure::State>& states,
                                 Structure::StateId from) {
  std::vector<Step> steps;
  std::vector<bool> seen(states.size());
  search(states, {{from, kAllGroups}, 0}, steps, seen);
  search(states, {{Structure::kStart, 1}, static_cast<std::uint32_t>(states.size())}, steps, seen);
  std::vector<Detour> detours;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].previous != i) detours.push_back(steps[i].detour);
  }
  return detours;
}

std::vector<spec::TableId> rows_to_end(const std::vector<Structure::State>& states,
                                       Structure::StateId from) {
  std::vector<Step> steps;
  std::vector<bool> seen(states.size());
  search(states, {{from, kAllGroups}, 0}, steps, seen);
  const auto end = std::ranges::find_if(
      steps, [&](const Step& step) { return states[step.detour.move.to].may_end; });
  std::vector<spec::TableId> tables;
  for (auto at = static_cast<std::size_t>(end - steps.begin()); at != 0; at = steps[at].previous) {
    tables.insert(tables.begin(), states[steps[at].detour.move.to].table);
  }
  return tables;
}

}  // namespace flatproof::engine

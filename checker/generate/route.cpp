#include "generate/route.hpp"

#include <algorithm>
#include <cmath>

namespace flatproof::generate {

using Role = spec::Structure::Role;

Route::Route(Workshop& workshop, spec::LayoutId layout, std::uint64_t rows)
    : states_(workshop.plan.spec.layouts[layout].structure.states),
      rows_to_end_(states_.size(), kNever),
      leads_to_data_(states_.size()),
      // Neither the rows of a group nor the number of groups should outgrow the column that counts
      // it.
      group_size_(3 + static_cast<std::uint64_t>(std::sqrt(rows))) {
  std::vector<const Error*> contradictions(states_.size());
  for (std::size_t id = 1; id < states_.size(); ++id) {
    const auto& family = workshop.plan.tables[states_[id].table].family;
    const auto is_impossible = [&](TableId table) {
      return workshop.maker(table).contradiction().has_value();
    };
    if (std::ranges::all_of(family, is_impossible))
      contradictions[id] = &*workshop.maker(family[0]).contradiction();
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t id = states_.size(); id-- > 0;) {
      if (contradictions[id] != nullptr) continue;
      std::uint32_t nearest = states_[id].may_end ? 0 : kNever;
      bool has_data = states_[id].role != Role::control;
      for (const Move move : states_[id].moves) {
        if (rows_to_end_[move.to] == kNever) continue;
        nearest = std::min(nearest, rows_to_end_[move.to] + 1);
        has_data |= leads_to_data_[move.to];
      }
      has_data &= nearest != kNever;
      changed |=
          std::exchange(rows_to_end_[id], nearest) != nearest || leads_to_data_[id] != has_data;
      leads_to_data_[id] = has_data;
    }
  }
  const auto first =
      std::ranges::find_if(contradictions, [](const Error* each) { return each != nullptr; });
  if (!leads_to_data_[spec::Structure::kStart] && first != contradictions.end())
    throw Error(**first);
}

std::uint64_t Route::weight(StateId from, Move move, int halvings) const {
  const spec::Structure::State& to = states_[move.to];
  const std::uint64_t size = std::max<std::uint64_t>(group_size_ >> halvings, 1);
  if (to.role == Role::child) return size / (states_[from].role == Role::root ? 2 : 3) + 1;
  return to.role == Role::root ? size : 1;
}

std::optional<Route::Move> Route::next(StateId from, bool wants_more, int halvings,
                                       Random& random) const {
  const std::vector<Move>& moves = states_[from].moves;
  std::uint64_t total = 0;
  std::optional<Move> chosen;
  for (const Move move : moves) {
    if (!wants_more || !leads_to_data_[move.to]) continue;
    total += weight(from, move, halvings);
    if (!chosen || random.below(total) < weight(from, move, halvings)) chosen = move;
  }
  if (chosen || states_[from].may_end) return chosen;
  return std::ranges::min(moves, {}, [&](Move move) { return rows_to_end_[move.to]; });
}

std::optional<Route::Move> Route::staying_in(StateId from, std::size_t depth,
                                             Random& random) const {
  std::vector<Move> moves = states_[from].moves;
  std::erase_if(moves,
                [&](Move move) { return move.kept != depth || rows_to_end_[move.to] == kNever; });
  return moves.empty() ? std::nullopt : std::optional(random.pick(moves));
}

}  // namespace flatproof::generate

#pragma once

#include <optional>
#include <vector>

#include "generate/workshop.hpp"

namespace flatproof::generate {

/// Chooses the way through a layout's structure, so that a file gets about the rows that it should.
class Route {
 public:
  using Move = spec::Structure::Move;
  using StateId = spec::Structure::StateId;

  /// Throws `Error` if every way to the end passes a table whose rules contradict each other.
  Route(Workshop& workshop, spec::LayoutId layout, std::uint64_t rows);

  /// Nothing for the end of the file. `halvings` makes groups shorter than usual.
  [[nodiscard]] std::optional<Move> next(StateId from, bool wants_more, int halvings,
                                         Random& random) const;

  /// A move that adds a row to the group at `depth`, which would otherwise close.
  [[nodiscard]] std::optional<Move> staying_in(StateId from, std::size_t depth,
                                               Random& random) const;

 private:
  static constexpr std::uint32_t kNever = ~0U;

  [[nodiscard]] std::uint64_t weight(StateId from, Move move, int halvings) const;

  const std::vector<spec::Structure::State>& states_;
  std::vector<std::uint32_t> rows_to_end_;
  std::vector<bool> leads_to_data_;
  std::uint64_t group_size_;
};

}  // namespace flatproof::generate

#pragma once

#include <algorithm>
#include <vector>

#include "spec/structure.hpp"

namespace flatproof::compose {

/// Leaves out the headers and trailers of each group that turns out to keep none of its records.
template <typename Control>
class GroupFilter {
 public:
  explicit GroupFilter(const spec::Structure& structure) : structure_(structure) {}

  /// Every row of the source comes by, kept or not.
  void pass(spec::Structure::StateId state) {
    const auto& moves = structure_.states[state_].moves;
    const auto move = std::ranges::find(moves, state, &spec::Structure::Move::to);
    const std::size_t kept = move != moves.end() ? move->kept : 1;
    state_ = state;
    used_depth_ = std::min(used_depth_, kept);
    while (!held_.empty() && held_.back().first > kept) held_.pop_back();
  }

  // These two are about the row that has just come by.
  template <typename Take>
  void add_control(Control control, Take take) {
    if (depth() <= used_depth_) return take(control);
    held_.emplace_back(depth(), std::move(control));
  }

  template <typename Take>
  void keep_record(Take take) {
    for (auto& each : held_) take(each.second);
    held_.clear();
    used_depth_ = depth();
  }

 private:
  [[nodiscard]] std::size_t depth() const { return structure_.states[state_].groups.size(); }

  const spec::Structure& structure_;
  spec::Structure::StateId state_ = spec::Structure::kStart;
  std::size_t used_depth_ = 1;  // the open groups that keep a record
  std::vector<std::pair<std::size_t, Control>> held_;
};

}  // namespace flatproof::compose

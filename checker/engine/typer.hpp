#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/markers.hpp"
#include "engine/work.hpp"

namespace flatproof::engine {

/// Whether typing a layout's rows can depend on the row after.
[[nodiscard]] bool needs_look_ahead(const spec::Structure& structure);

/// Walks the structure, and gives each row its table. Takes a file's batches in order.
class Typer {
 public:
  using StateId = spec::Structure::StateId;

  explicit Typer(const File& file);

  void run(Work& work);

  [[nodiscard]] StateId state() const { return state_; }
  [[nodiscard]] std::uint64_t records() const { return records_; }

  /// Whether the file may end here. Rows after a proper end have been reported as such.
  [[nodiscard]] bool may_end() const { return states_[state_].may_end || ran_past_end_; }

 private:
  using Move = spec::Structure::Move;

  void type_all_alike();
  void type_each();
  void type(std::uint32_t row);
  const Move* best_of_several(std::uint32_t row);
  bool fits(TableId table, std::uint32_t row);
  bool next_row_follows(StateId state, std::uint32_t row, bool as_that_state);
  bool enter_with_moved_marker(std::uint32_t row, const Move* seeming);
  void recover(std::uint32_t row);
  void enter(std::uint32_t row, Move move, bool after_lost_rows = false);
  void lose_links();
  void cross_groups(std::uint32_t row, Move move);
  void set_link(std::uint32_t link, std::uint32_t value);
  void carry_links();

  const File& file_;
  const std::vector<spec::Structure::State>& states_;
  const plan::LayoutPlan& plan_;
  std::vector<std::array<const Move*, 256>> settled_moves_;  // by state and first byte, once seen
  std::vector<std::vector<std::uint32_t>> links_of_;         // by table

  std::vector<std::uint32_t> links_;      // what the next row will see
  std::vector<std::size_t> link_depths_;  // a link lasts while this many groups stay open
  std::vector<std::shared_ptr<const TypedBatch>> carried_;
  Markers markers_;

  Work* work_ = nullptr;
  StateId state_ = spec::Structure::kStart;
  bool ran_past_end_ = false;
  std::vector<std::uint64_t> rows_of_;
  std::uint64_t rows_ = 0;
  std::uint64_t records_ = 0;
};

}  // namespace flatproof::engine

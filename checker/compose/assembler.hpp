#pragma once

#include <deque>
#include <functional>

#include "compose/placed_row.hpp"

namespace flatproof::compose {

/// Puts the rows of one file in order, and fills in the columns that have an `equals`: the engine's
/// counts and totals, run the other way. A row that waits for a total holds up those after it.
class Assembler {
 public:
  using Move = spec::Structure::Move;
  using StateId = spec::Structure::StateId;

  struct Failure {
    const plan::Rule* rule;
    PlacedRow* row;
    const Totals* totals;
  };

  struct Group {
    spec::GroupId id;
    std::uint64_t first_row;
    Totals totals;
    std::vector<std::pair<PlacedRow*, const plan::Rule*>> waiting{};
  };

  /// All that `rewind` needs.
  struct Position {
    StateId state = spec::Structure::kStart;
    std::uint64_t rows = 0;
    std::vector<Group> open;  // the file first
    std::vector<std::shared_ptr<const PlacedRow>> links;
    std::vector<std::uint64_t> sequences;
    std::vector<std::size_t> link_depths;
  };

  Assembler(const plan::Plan& plan, spec::LayoutId layout);
  ~Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  [[nodiscard]] const Position& position() const { return at_; }

  /// Drops the rows since then, none of which may have been taken.
  void rewind(const Position& earlier);

  /// Fills in the rows that wait for the innermost group. Returns a rule that fails all the same.
  std::optional<Failure> settle();
  void close_group();

  /// Settles and closes groups, whatever fails, until `depth` are open.
  void close_to(std::size_t depth);

  /// The groups that the move closes must be closed.
  void enter(Move move);

  /// The move for a row that was at `state` in some file, from which others may have gone since.
  [[nodiscard]] Move move_to(StateId state) const;

  /// An empty row at the next place, which is not in the file until it is added.
  [[nodiscard]] std::shared_ptr<PlacedRow> next_row() const;

  /// Fills in the columns that need no total.
  void compute(PlacedRow& placed, std::uint32_t inner = kNone) const;

  void add(std::shared_ptr<PlacedRow> placed);

  /// `close_to`, `enter`, `compute` and `add`, for a row that is made already.
  void append(Row row);

  /// Whether a table's rows can be final before they have their place, and need not be kept.
  [[nodiscard]] bool can_pass(TableId table) const;
  /// `append` for such a row, which is counted and then forgotten.
  void pass(PlacedRow& placed);

  /// Changes a row that has been added and not taken, and keeps the open totals right.
  void edit(PlacedRow& placed, const std::function<void()>& change);

  /// The rows that have not been taken, from row `first` on.
  [[nodiscard]] std::vector<PlacedRow*> rows_from(std::uint64_t first) const;

  /// Hands over, in order, the rows that can no longer change.
  void take(const std::function<void(const Row&)>& taker);

 private:
  void count(const PlacedRow& placed);
  void compute_column(const plan::Rule& rule, PlacedRow& placed, const Totals& totals);

  const plan::Plan& plan_;
  const spec::Structure& structure_;
  const plan::LayoutPlan& layout_;
  std::vector<std::vector<const plan::Rule*>> computed_;  // by table: `equals` with no total
  std::vector<std::vector<const plan::Rule*>> totalled_;  // by table: rules with totals
  Position at_;
  std::deque<std::shared_ptr<PlacedRow>> rows_;
};

}  // namespace flatproof::compose

#pragma once

#include "generate/records.hpp"
#include "generate/route.hpp"

namespace flatproof::generate {

/// Makes one file, a row at a time, and hands its rows on as they become final.
///
/// When a group closes, its totals are filled in and its rules judged. One that fails is mended by
/// balancing an amount, or by adding a row; failing that, the group is made again.
class Walker {
 public:
  using Taker = std::function<void(const write::Row&)>;

  /// `rows` counts those that are in records. With `parents`, there is a record for each.
  Walker(Workshop& workshop, spec::LayoutId layout, std::uint64_t rows, Keys& keys, Random& random,
         Taker taker, std::span<Parent> parents = {});

  /// False once the file is whole. Throws `Error` if it finds no way to satisfy a rule.
  bool step();

 private:
  using Move = spec::Structure::Move;

  struct Progress {
    std::uint64_t rows = 0;  // that are in records
    std::size_t parents = 0;
  };

  /// Where to start a group again. The file's is where its rows were last handed on.
  struct Mark {
    compose::Assembler::Position assembler;
    Placer::Position placer;
    Progress progress;
    std::optional<Move> move;
    int setbacks = 0;
    int extra_rows = 0;
  };

  [[nodiscard]] Mark mark(std::optional<Move> move) const;
  std::optional<Obstacle> settle_group();
  std::optional<Obstacle> add(Move move);
  void set_back(const Obstacle& obstacle);
  [[noreturn]] void give_up(const Obstacle& obstacle) const;

  Workshop& workshop_;
  const spec::Layout& layout_;
  const plan::LayoutPlan& layout_plan_;
  std::uint64_t rows_;
  std::span<Parent> parents_;
  Random& random_;
  Taker taker_;
  Route route_;
  compose::Assembler assembler_;
  Placer placer_;
  RecordMaker records_;
  Progress progress_;
  std::vector<Mark> marks_;  // by open group
  std::optional<Move> again_;
  int halvings_ = 0;  // of the size of groups, since short ones meet their rules more easily
  int wasted_ = 0;    // since rows were last handed on
};

}  // namespace flatproof::generate

#include "generate/walker.hpp"

#include <algorithm>

#include "generate/balance.hpp"

namespace flatproof::generate {
namespace {

using spec::Structure;

constexpr int kTriesForAGroup = 12;
constexpr int kTriesForTheFile = 300;
constexpr int kMostWasted = 1'000'000;  // in tries to mend a row
constexpr int kCostOfASetback = 50;
constexpr int kMostExtraRows = 24;
constexpr std::uint64_t kRowsHeldBack = 256;

}  // namespace

Walker::Walker(Workshop& workshop, spec::LayoutId layout, std::uint64_t rows, Keys& keys,
               Random& random, Taker taker, std::span<Parent> parents)
    : workshop_(workshop),
      layout_(workshop.plan.spec.layouts[layout]),
      layout_plan_(workshop.plan.layouts[layout]),
      rows_(rows),
      parents_(parents),
      random_(random),
      taker_(std::move(taker)),
      route_(workshop, layout, rows),
      assembler_(workshop.plan, layout),
      placer_(workshop, assembler_, keys, random),
      records_(workshop, layout, assembler_, placer_, random),
      marks_{mark(std::nullopt)} {}

Walker::Mark Walker::mark(std::optional<Move> move) const {
  return {assembler_.position(), placer_.position(), progress_, move};
}

bool Walker::step() {
  const Structure::StateId state = assembler_.position().state;
  const bool wants_more =
      parents_.empty() ? progress_.rows < rows_ : progress_.parents < parents_.size();
  std::optional<Move> move = again_ ? std::exchange(again_, std::nullopt)
                                    : route_.next(state, wants_more, halvings_, random_);
  for (std::size_t depth = assembler_.position().open.size(); depth > (move ? move->kept : 0U);
       --depth) {
    const std::optional<Obstacle> obstacle = settle_group();
    if (!obstacle) {
      assembler_.close_group();
      marks_.pop_back();
      if (halvings_ > 0 && random_.one_in(2)) --halvings_;
      continue;
    }
    move = ++marks_.back().extra_rows <= kMostExtraRows ? route_.staying_in(state, depth, random_)
                                                        : std::nullopt;
    if (move) break;
    set_back(*obstacle);
    return true;
  }
  if (!move) {
    assembler_.take(taker_);
    return false;
  }
  if (const auto obstacle = add(*move)) set_back(*obstacle);
  return true;
}

std::optional<Obstacle> Walker::add(Move move) {
  const Structure::State& next = layout_.structure.states[move.to];
  const compose::Assembler::Position& at = assembler_.position();
  const bool has_far_to_go = !parents_.empty() || progress_.rows + kRowsHeldBack / 4 < rows_;
  if (marks_.size() == 1 && at.rows >= marks_[0].assembler.rows + kRowsHeldBack && has_far_to_go) {
    assembler_.take(taker_);
    marks_[0] = mark(move);
    wasted_ = 0;
  }
  while (marks_.size() < next.groups.size()) marks_.push_back(mark(move));
  const Structure::StateId before = at.state;
  const std::uint64_t rows_before = at.rows;
  assembler_.enter(move);
  std::optional<Obstacle> obstacle;
  if (layout_.keyed_table != next.table) {
    obstacle = placer_.add(before, marks_.back().setbacks);
  } else if (parents_.empty()) {
    obstacle = records_.add(before, rows_ - std::min(rows_, progress_.rows), nullptr);
  } else {
    obstacle = progress_.parents < parents_.size()
                   ? records_.add(before, kRowsHeldBack, &parents_[progress_.parents++])
                   : Obstacle{next.table};
  }
  if (next.role != Structure::Role::control) progress_.rows += at.rows - rows_before;
  return obstacle;
}

std::optional<Obstacle> Walker::settle_group() {
  constexpr int kMostBalanced = 6;
  const std::size_t depth = assembler_.position().open.size();
  // An amount inside a smaller group with sums of its own is settled.
  const auto is_settled = [&](const PlacedRow* placed) {
    return std::ranges::any_of(
        std::span(layout_.structure.states[placed->row.state].groups).subspan(depth),
        [&](spec::GroupId group) {
          const std::uint32_t extent = layout_plan_.extent_of_group[group];
          return extent != kNone &&
                 std::ranges::any_of(layout_plan_.extents[extent].totals,
                                     [](auto* total) { return total->value.has_value(); });
        });
  };
  for (int balanced = 0; const auto failure = assembler_.settle(); ++balanced) {
    std::vector<PlacedRow*> rows = assembler_.rows_from(marks_.back().assembler.rows + 1);
    std::erase_if(rows, is_settled);
    const auto totals = [&]() -> const compose::Totals& { return *failure->totals; };
    if (balanced == kMostBalanced || failure->rule->source->expected ||
        !balance(workshop_, assembler_, {*failure->rule, *failure->row, rows, totals}, random_))
      return Obstacle{failure->rule->table, failure->rule};
  }
  const PlacedRow* last = nullptr;
  for (const auto& [placed, rule] : assembler_.position().open.back().waiting) {
    if (!rule->source->expected || std::exchange(last, placed) == placed) continue;
    const plan::Demand* demand =
        workshop_.maker(placed->row.table).failing({workshop_.plan, *placed}, true);
    if (demand != nullptr) return Obstacle{placed->row.table, demand->rule};
  }
  return std::nullopt;
}

void Walker::set_back(const Obstacle& obstacle) {
  while (++marks_.back().setbacks > kTriesForAGroup && marks_.size() > 1) marks_.pop_back();
  if (marks_.size() > 1) halvings_ = std::min(halvings_ + 1, kTriesForAGroup);
  Mark& mark = marks_.back();
  wasted_ += kCostOfASetback + obstacle.tries;
  if (mark.setbacks > kTriesForTheFile || wasted_ > kMostWasted) give_up(obstacle);
  assembler_.rewind(mark.assembler);
  placer_.rewind(mark.placer);
  progress_ = mark.progress;
  mark.extra_rows = 0;
  again_ = mark.move;
}

void Walker::give_up(const Obstacle& obstacle) const {
  const spec::Spec& spec = workshop_.plan.spec;
  const spec::Table& table = spec.table(obstacle.table);
  const std::string size = counted(rows_, "row");
  if (obstacle.rule != nullptr) {
    RowMaker& maker = workshop_.maker(plan::rows_table(spec, obstacle.table));
    const Place& place = obstacle.rule->source->place;
    if (const auto clash = maker.logic.clash_of_whole_row())
      throw Error(
          place, fmt::format("no row of `{}` can pass {}", table.name, mention(*clash, place.file)),
          "`flatproof lint` says more");
    throw Error(place,
                fmt::format("found no way to make {} that pass {}", size,
                            mention(*obstacle.rule, place.file)),
                obstacle.key.empty() ? "it may clash with other rules, leave no room for so many "
                                       "rows, or rest on arithmetic that too few values satisfy"
                                     : "it has too few distinct values");
  }
  if (!obstacle.key.empty())
    throw Error(spec.record->place, fmt::format("found too few distinct keys for {}", size),
                "ask for fewer rows");
  if (const auto& contradiction = workshop_.maker(obstacle.table).contradiction())
    throw Error(*contradiction);
  throw Error(table.place,
              fmt::format("found no way to make a row that is read as `{}`", table.name),
              "its marker may clash with its rules, or with another table's");
}

}  // namespace flatproof::generate

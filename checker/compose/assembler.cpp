#include "compose/assembler.hpp"

#include <algorithm>

namespace flatproof::compose {
namespace {

using LinkKind = plan::Link::Kind;

/// One computed column can read another that is declared after it.
constexpr int kMostPasses = 4;

}  // namespace

Assembler::Assembler(const plan::Plan& plan, spec::LayoutId layout)
    : plan_(plan),
      structure_(plan.spec.layouts[layout].structure),
      layout_(plan.layouts[layout]),
      computed_(plan.tables.size()),
      totalled_(plan.tables.size()) {
  for (TableId table = 0; table < plan.tables.size(); ++table) {
    for (const plan::RuleId id : plan.tables[table].rules) {
      const plan::Rule& rule = plan.rules[id];
      if (rule.timing == plan::Timing::group) totalled_[table].push_back(&rule);
      if (rule.timing == plan::Timing::row && rule.source->expected)
        computed_[table].push_back(&rule);
    }
  }
  at_.links.resize(layout_.links.size());
  at_.sequences.resize(layout_.links.size());
  at_.link_depths.resize(layout_.links.size());
  enter({spec::Structure::kStart, 0});
}

Assembler::~Assembler() {
  // Or the last row would free the one before it, and so on down the stack.
  for (const auto& placed : rows_) placed->links.clear();
}

void Assembler::rewind(const Position& earlier) {
  at_ = earlier;
  while (!rows_.empty() && rows_.back()->number > at_.rows) rows_.pop_back();
  for (const Group& group : at_.open) {
    for (const auto& [placed, rule] : group.waiting) placed->is_waiting = true;
  }
}

void Assembler::compute_column(const plan::Rule& rule, PlacedRow& placed, const Totals& totals) {
  if (!rule.source->expected || placed.row.is_pinned(rule.columns[0])) return;
  const RowScope scope(plan_, placed, kNone, &totals);
  // A value that is right keeps its spelling.
  if (placed.row.fields.empty() || (placed.row.written && !fails(rule, scope))) return;
  std::optional<std::string> text = expected_text(rule, scope);
  if (text && *text != placed.row.fields[rule.columns[0]])
    edit(placed, [&] { placed.row.set(rule.columns[0], std::move(*text)); });
}

std::optional<Assembler::Failure> Assembler::settle() {
  const Group& group = at_.open.back();
  std::optional<Failure> failure;
  for (int pass = 0; pass < kMostPasses && (pass == 0 || failure); ++pass) {
    for (const auto& [placed, rule] : group.waiting) compute_column(*rule, *placed, group.totals);
    failure.reset();
    std::uint64_t last = 0;
    for (const auto& [placed, rule] : group.waiting) {
      if (rule->source->expected && std::exchange(last, placed->number) != placed->number &&
          !computed_[placed->row.table].empty())
        edit(*placed, [this, row = placed] { compute(*row); });
      if (!failure && fails(*rule, RowScope(plan_, *placed, kNone, &group.totals)))
        failure = {rule, placed, &group.totals};
    }
    if (failure && !failure->rule->source->expected) break;
  }
  return failure;
}

void Assembler::close_group() {
  for (const auto& [placed, rule] : at_.open.back().waiting) placed->is_waiting = false;
  const std::uint64_t first_row = at_.open.back().first_row;
  at_.open.pop_back();
  // A row can wait for several groups.
  for (const Group& group : at_.open) {
    for (auto each = group.waiting.rbegin();
         each != group.waiting.rend() && each->first->number >= first_row; ++each)
      each->first->is_waiting = true;
  }
}

void Assembler::close_to(std::size_t depth) {
  while (at_.open.size() > depth) {
    settle();
    close_group();
  }
}

void Assembler::enter(Move move) {
  at_.state = move.to;
  for (std::size_t link = 0; link < at_.links.size(); ++link) {
    if (at_.link_depths[link] <= move.kept) continue;
    at_.links[link] = nullptr;
    at_.sequences[link] = 0;
  }
  for (const spec::GroupId id : std::span(structure_.states[move.to].groups).subspan(move.kept)) {
    for (Group& outer : at_.open) {
      for (std::size_t i = 0; i < outer.totals.sums.size(); ++i) {
        const spec::Aggregate& total = *outer.totals.extent->totals[i];
        if (total.over == spec::Aggregate::Over::group && total.group == id)
          ++outer.totals.sums[i].units;
      }
    }
    const std::uint32_t extent = layout_.extent_of_group[id];
    at_.open.push_back(
        {id, at_.rows + 1, extent == kNone ? Totals() : Totals(layout_.extents[extent])});
  }
}

Assembler::Move Assembler::move_to(StateId state) const {
  const auto& moves = structure_.states[at_.state].moves;
  auto move = std::ranges::find(moves, state, &Move::to);
  if (move == moves.end()) {
    move = std::ranges::find(moves, structure_.states[state].table,
                             [&](Move each) { return structure_.states[each.to].table; });
  }
  if (move != moves.end()) return *move;
  const auto& groups = structure_.states[state].groups;
  const auto shared = std::ranges::mismatch(groups, structure_.states[at_.state].groups).in1;
  return {state, static_cast<std::uint16_t>(shared - groups.begin())};
}

std::shared_ptr<PlacedRow> Assembler::next_row() const {
  const TableId table = structure_.states[at_.state].table;
  auto placed =
      std::make_shared<PlacedRow>(PlacedRow{{table, at_.state}, at_.rows + 1, 1, at_.links});
  if (const std::uint32_t link = layout_.link_of({table, LinkKind::sequence}); link != kNone)
    placed->sequence += at_.sequences[link];
  return placed;
}

void Assembler::compute(PlacedRow& placed, std::uint32_t inner) const {
  Row& row = inner == kNone ? placed.row : placed.row.inner[inner];
  const RowScope scope(plan_, placed, inner);
  bool changed = !row.fields.empty();
  for (int pass = 0; changed && pass < kMostPasses; ++pass) {
    changed = false;
    for (const plan::Rule* rule : computed_[row.table]) {
      if (row.is_pinned(rule->columns[0]) || (row.written && !fails(*rule, scope))) continue;
      std::optional<std::string> text = expected_text(*rule, scope);
      if (!text || *text == row.fields[rule->columns[0]]) continue;
      row.set(rule->columns[0], std::move(*text));
      changed = computed_[row.table].size() > 1;
    }
  }
}

void Assembler::count(const PlacedRow& placed) {
  ++at_.rows;
  for (Group& group : at_.open) {
    if (group.totals.extent != nullptr) group.totals.add(plan_, placed);
  }
}

bool Assembler::can_pass(TableId table) const {
  const auto is_local = [](const plan::Rule* rule) { return reads_only_its_row(*rule); };
  return totalled_[table].empty() && !plan_.spec.table(plan_.spec.table(table).base).has_segments &&
         std::ranges::all_of(computed_[table], is_local) &&
         !std::ranges::contains(layout_.links, plan_.spec.table(table).base, &plan::Link::table);
}

void Assembler::pass(PlacedRow& placed) {
  const Move move = move_to(placed.row.state);
  close_to(move.kept);
  enter(move);
  placed.number = at_.rows + 1;
  placed.links = at_.links;
  count(placed);
  placed.links.clear();
}

void Assembler::add(std::shared_ptr<PlacedRow> placed) {
  const spec::Structure::State& state = structure_.states[at_.state];
  count(*placed);
  for (const plan::Rule* rule : totalled_[placed->row.table]) {
    const std::uint32_t extent = rule->extent_at[at_.state];
    if (extent == kNone) continue;
    std::ranges::find(at_.open, layout_.extents[extent].group, &Group::id)
        ->waiting.emplace_back(placed.get(), rule);
    placed->is_waiting = true;
  }
  for (std::size_t link = 0; link < at_.links.size(); ++link) {
    const auto [table, kind] = layout_.links[link];
    if (table != state.table) continue;
    ++at_.sequences[link];
    at_.links[link] = kind == LinkKind::sequence ? nullptr : placed;
    at_.link_depths[link] = kind == LinkKind::enclosing ? state.own_depth : state.repeat_depth;
  }
  rows_.push_back(std::move(placed));
}

void Assembler::append(Row row) {
  // A row that belongs to no table keeps its place among the others, and counts for nothing.
  const bool has_place = row.state != spec::Structure::kStart;
  if (has_place) {
    const Move move = move_to(row.state);
    close_to(move.kept);
    enter(move);
  }
  const std::shared_ptr<PlacedRow> placed = next_row();
  placed->row = std::move(row);
  if (!has_place) {
    ++at_.rows;
    return rows_.push_back(placed);
  }
  for (std::uint32_t inner = 0; inner < placed->row.inner.size(); ++inner) compute(*placed, inner);
  compute(*placed);
  add(placed);
}

void Assembler::edit(PlacedRow& placed, const std::function<void()>& change) {
  const auto add_to_open = [&](int sign) {
    for (Group& group : at_.open) {
      if (group.totals.extent != nullptr && group.first_row <= placed.number)
        group.totals.add(plan_, placed, sign);
    }
  };
  add_to_open(-1);
  change();
  add_to_open(1);
}

std::vector<PlacedRow*> Assembler::rows_from(std::uint64_t first) const {
  std::vector<PlacedRow*> rows;
  for (auto each = std::ranges::lower_bound(rows_, first, {}, &PlacedRow::number);
       each != rows_.end(); ++each)
    rows.push_back(each->get());
  return rows;
}

void Assembler::take(const std::function<void(const Row&)>& taker) {
  for (; !rows_.empty() && !rows_.front()->is_waiting; rows_.pop_front()) {
    taker(rows_.front()->row);
    rows_.front()->links.clear();
  }
}

}  // namespace flatproof::compose

#include "engine/typer.hpp"

#include <algorithm>
#include <numeric>

#include "engine/detours.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {

using spec::Structure;
using LinkKind = plan::Link::Kind;

bool needs_look_ahead(const Structure& structure) { return structure.states.size() > 2; }

Typer::Typer(const File& file)
    : file_(file),
      states_(file.layout().structure.states),
      plan_(file.layout_plan()),
      settled_moves_(states_.size()),
      links_of_(file.spec().tables.size()),
      links_(plan_.links.size(), TypedBatch::kNoRow),
      link_depths_(links_.size()),
      carried_(links_.size()),
      markers_(file, links_),
      rows_of_(file.spec().tables.size()) {
  for (std::uint32_t link = 0; link < links_.size(); ++link)
    links_of_[plan_.links[link].table].push_back(link);
}

/// This is a loop over every row on one thread, so the usual move is looked up and inlined.
[[gnu::flatten]] void Typer::type_each() {
  for (std::uint32_t row = 0, size = work_->size(); row < size; ++row) {
    const read::Batch& batch = work_->typed.batch;
    const Move* settled = settled_moves_[state_][to_byte(batch.buffer[batch.rows[row].begin])];
    settled != nullptr ? enter(row, *settled) : type(row);
  }
}

void Typer::run(Work& work) {
  work_ = &work;
  TypedBatch& typed = work.typed;
  typed.reset(file_);
  typed.carried = carried_;
  typed.rows_before_of = rows_of_;
  typed.rows_before = rows_;
  typed.records_before = records_;
  work.boundaries.clear();
  work.misplaced.clear();
  work.faults.clear();
  work.diagnoses.clear();
  work.untried.clear();
  work.misreads.clear();
  work.ends_mid_row = false;
  markers_.start(typed);

  const Structure::State& only = states_.back();
  const spec::Table& table = file_.spec().table(only.table);
  if (states_.size() == 2 && !only.moves.empty() && only.groups.size() == 1 && links_.empty() &&
      !table.has_marker() && table.variants.empty()) {
    type_all_alike();
  } else {
    type_each();
    carry_links();
  }

  for (TableId id = 0; id < rows_of_.size(); ++id) rows_of_[id] += typed.rows_of[id].size();
  rows_ += work.size();
  records_ += typed.roots.size();
}

/// One table and no marker, as in any plain CSV.
void Typer::type_all_alike() {
  TypedBatch& typed = work_->typed;
  if (work_->size() == 0) return;
  state_ = 1;
  std::ranges::fill(typed.tables, states_[state_].table);
  std::ranges::fill(typed.states, state_);
  auto& rows = typed.rows_of[states_[state_].table];
  rows.resize(work_->size());
  std::ranges::iota(rows, 0U);
  if (states_[state_].role == Role::root) typed.roots = rows;
}

[[gnu::noinline]] void Typer::type(std::uint32_t row) {
  const read::Row& text = work_->typed.batch.rows[row];
  const Move*& settled = settled_moves_[state_][to_byte(work_->typed.batch.buffer[text.begin])];
  const Move* chosen = nullptr;
  bool first_byte_decides = true;
  for (const Move& move : states_[state_].moves) {
    first_byte_decides &= markers_.is_decided_by_first_byte(states_[move.to].table, row);
    if (!markers_.matches(states_[move.to].table, row)) continue;
    if (chosen != nullptr) return enter(row, *best_of_several(row));
    chosen = &move;
  }
  if (first_byte_decides) {
    settled = chosen;
  } else if (file_.framing.row_length > 0 && text.width != file_.framing.row_length &&
             enter_with_moved_marker(row, chosen)) {
    return;
  }
  if (chosen == nullptr) return recover(row);
  enter(row, *chosen);
}

/// A table counts for having the row's width, and as much for being able to come before the next
/// row. Then one with a marker beats one without, and then the first declared wins.
const Typer::Move* Typer::best_of_several(std::uint32_t row) {
  const Move* best = nullptr;
  int best_score = -1;
  for (const Move& move : states_[state_].moves) {
    const TableId table = states_[move.to].table;
    if (!markers_.matches(table, row)) continue;
    const int score = (fits(table, row) ? 2 : 0) + (next_row_follows(move.to, row, true) ? 2 : 0) +
                      (file_.spec().table(table).has_marker() ? 1 : 0);
    if (score > best_score) {
      best = &move;
      best_score = score;
    }
  }
  return best;
}

bool Typer::fits(TableId table, std::uint32_t row) {
  return has_width_of(file_, work_->typed.batch.rows[row],
                      file_.spec().table(markers_.variant_of(table, row)));
}

/// Whether the row after `row` can follow `state`. With `as_that_state`, it can see `row` as one.
bool Typer::next_row_follows(StateId state, std::uint32_t row, bool as_that_state) {
  TypedBatch& typed = work_->typed;
  if (row + 1 == typed.batch.rows.size()) return states_[state].may_end || !typed.batch.is_last;

  const std::uint32_t link =
      as_that_state ? plan_.link_of({states_[state].table, LinkKind::enclosing}) : kNone;
  const std::uint32_t before = link != kNone ? links_[link] : 0;
  if (link != kNone) {
    typed.tables[row] = static_cast<std::uint16_t>(markers_.variant_of(states_[state].table, row));
    set_link(link, TypedBatch::kFirstRow + row);
  }
  const bool follows = std::ranges::any_of(states_[state].moves, [&](const Move& move) {
    return markers_.matches(states_[move.to].table, row + 1);
  });
  if (link != kNone) set_link(link, before);
  return follows;
}

/// In a row that is a little off its length, a marker that is not at the start may have moved. If
/// it then seems to say something that cannot be, the row is taken for what can come here.
bool Typer::enter_with_moved_marker(std::uint32_t row, const Move* seeming) {
  constexpr std::uint32_t kFurthest = 2;
  const std::uint32_t width = work_->typed.batch.rows[row].width;
  if (std::max(width, file_.framing.row_length) - std::min(width, file_.framing.row_length) >
          kFurthest ||
      (seeming != nullptr && next_row_follows(seeming->to, row, true))) {
    return false;
  }
  const Move* likeliest = nullptr;
  for (const Move& move : states_[state_].moves) {
    const spec::Table& table = file_.spec().table(states_[move.to].table);
    if (!table.starts_with.empty() || !table.when || !next_row_follows(move.to, row, false))
      continue;
    if (likeliest == nullptr || states_[move.to].role == Role::root) likeliest = &move;
  }
  if (likeliest == nullptr || has_width_of(file_, work_->typed.batch.rows[row],
                                           file_.spec().table(states_[likeliest->to].table)))
    return false;
  work_->misplaced.push_back(row);
  enter(row, *likeliest);
  return true;
}

/// The row cannot come here. Either rows are missing before it or it is surplus, and the next row
/// says which, so that one fault gives one finding.
void Typer::recover(std::uint32_t row) {
  std::optional<Detour> nearest;
  std::optional<Detour> viable;
  for (const Detour& detour : detours_from(states_, state_)) {
    const TableId table = states_[detour.move.to].table;
    if (!markers_.matches(table, row) ||
        (!file_.spec().table(table).has_marker() && !fits(table, row)))
      continue;
    if (!nearest) nearest = detour;
    if (!viable && next_row_follows(detour.move.to, row, true)) viable = detour;
  }
  work_->misplaced.push_back(row);
  work_->faults.push_back({row, nearest ? Fault::Kind::unexpected_row : Fault::Kind::unknown_row,
                           state_, nearest ? states_[nearest->move.to].table : 0});

  const bool is_surplus = next_row_follows(state_, row, false);
  if (nearest && (!is_surplus || (viable && viable->missing == 1))) {
    ran_past_end_ |= states_[state_].may_end;
    return enter(row, viable.value_or(*nearest).move, true);
  }
  work_->typed.tables[row] = TypedBatch::kNoTable;
  work_->typed.states[row] = Structure::kStart;
  if (is_surplus) return;

  // It is the row that should be here, with a damaged marker.
  for (const Move& move : states_[state_].moves) {
    if (!next_row_follows(move.to, row, false)) continue;
    cross_groups(row, move);
    state_ = move.to;
    lose_links();
    return;
  }
}

void Typer::enter(std::uint32_t row, Move move, bool after_lost_rows) {
  const Structure::State& next = states_[move.to];
  if (move.kept < std::max(states_[state_].groups.size(), next.groups.size()))
    cross_groups(row, move);
  state_ = move.to;
  if (after_lost_rows) lose_links();

  TypedBatch& typed = work_->typed;
  const TableId table = markers_.variant_of(next.table, row);
  typed.tables[row] = static_cast<std::uint16_t>(table);
  typed.states[row] = state_;
  typed.rows_of[table].push_back(row);
  if (next.role == Role::root) typed.roots.push_back(row);
  if (links_.empty()) return;

  std::uint32_t* seen = &typed.links[row * links_.size()];
  for (std::size_t link = 0; link < links_.size(); ++link) seen[link] = links_[link];
  for (const std::uint32_t link : links_of_[next.table]) {
    const LinkKind kind = plan_.links[link].kind;
    set_link(link, kind == LinkKind::sequence ? links_[link] + 1 : TypedBatch::kFirstRow + row);
    link_depths_[link] = kind == LinkKind::enclosing ? next.own_depth : next.repeat_depth;
  }
}

void Typer::cross_groups(std::uint32_t row, Move move) {
  const auto note = [&](spec::GroupId group, bool opens) {
    const std::uint32_t extent = plan_.extent_of_group[group];
    if (extent == kNone) return;
    auto& boundaries = work_->boundaries;
    if (!boundaries.empty() && boundaries.back().row == row && boundaries.back().extent == extent) {
      boundaries.back().opens = opens;
    } else {
      // Field by field: a whole one would be built on the stack, and its copy would stall.
      Boundary& added = boundaries.emplace_back();
      added.row = row;
      added.extent = extent;
      added.opens = opens;
    }
  };
  const auto& closing = states_[state_].groups;
  const auto& opening = states_[move.to].groups;
  for (std::size_t depth = closing.size(); depth > move.kept; --depth)
    note(closing[depth - 1], false);
  for (std::size_t depth = move.kept; depth < opening.size(); ++depth) note(opening[depth], true);
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    if (link_depths_[link] > move.kept) set_link(link, TypedBatch::kNoRow);
  }
}

/// An enclosing row that is not there may be the lost one, and nothing can be compared with it.
void Typer::lose_links() {
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    if (plan_.links[link].kind != LinkKind::enclosing || links_[link] != TypedBatch::kNoRow)
      continue;
    const auto state = std::ranges::find(states_.begin() + 1, states_.end(),
                                         plan_.links[link].table, &Structure::State::table);
    set_link(link, TypedBatch::kLostRow);
    link_depths_[link] = state != states_.end() ? state->own_depth : 1;
  }
}

void Typer::set_link(std::uint32_t link, std::uint32_t value) {
  if (links_[link] != value && markers_.depends_on(link)) markers_.links_changed();
  links_[link] = value;
}

void Typer::carry_links() {
  const auto is_in_batch = [&](std::uint32_t link) {
    return plan_.links[link].kind != LinkKind::sequence && links_[link] >= TypedBatch::kFirstRow;
  };
  for (std::uint32_t link = 0; link < links_.size(); ++link) {
    if (!is_in_batch(link)) continue;
    const std::uint32_t value = links_[link];
    const auto kept = keep_row(work_->typed, value - TypedBatch::kFirstRow, false);
    for (std::uint32_t same = link; same < links_.size(); ++same) {
      if (!is_in_batch(same) || links_[same] != value) continue;
      carried_[same] = kept;
      links_[same] = TypedBatch::kCarried;
    }
  }
}

}  // namespace flatproof::engine

#include "generate/placer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof::generate {
namespace {

using spec::Structure;

constexpr std::size_t kRounds = 4;
constexpr int kTriesForATable = 6;
constexpr int kTriesForAKey = 60;

bool reads_own_row(const spec::Expression& marker) {
  bool reads = false;
  for_each_node(marker, [&](const spec::Expression& node) {
    reads |= node.op == spec::Expression::Op::column && node.column.reach == spec::Reach::own;
  });
  return reads;
}

}  // namespace

Placer::Placer(Workshop& workshop, compose::Assembler& assembler, Keys& keys, Random& random)
    : workshop_(workshop),
      spec_(workshop.plan.spec),
      assembler_(assembler),
      keys_(keys),
      random_(random),
      rows_of_(spec_.tables.size()) {}

void Placer::rewind(const Position& earlier) {
  rows_of_ = earlier.rows_of;
  keys_.forget_after(earlier.keys);
}

/// The members of the table's family that the rows around it leave open, the one to try first
/// first.
std::vector<TableId> Placer::candidates(PlacedRow& placed) {
  const TableId base = placed.row.table;
  if (spec_.table(base).variants.empty()) return {base};
  std::vector<TableId> open;
  spec::Scratch scratch;
  bool is_decided = false;
  for (const TableId id : spec_.table(base).variants) {
    const spec::Table& variant = spec_.table(id);
    const bool goes_by_others = variant.when && !reads_own_row(*variant.when);
    if (is_decided ||
        (goes_by_others &&
         !evaluate(*variant.when, compose::RowScope(workshop_.plan, placed), scratch).is_true()))
      continue;
    open.push_back(id);
    is_decided = goes_by_others && variant.starts_with == spec_.table(base).starts_with;
  }
  random_.shuffle(open);
  if (!is_decided) open.insert(random_.one_in(4) ? open.end() : open.begin(), base);
  return open;
}

std::optional<Obstacle> Placer::fill(Draft& draft) {
  RowMaker& maker = workshop_.maker(draft.row().table);
  keys_.number(draft, rows_of_[spec_.table(draft.row().table).base]);
  const std::size_t settled = draft.settled.size();
  std::optional<Obstacle> obstacle;
  for (int tries = 0; tries < kTriesForAKey; ++tries) {
    if (auto failed = maker.make(draft, random_)) {
      if (draft.settled.size() == settled) return failed;
    } else if (obstacle = keys_.remember(draft); !obstacle) {
      return std::nullopt;
    }
    // Plausible values are few, so a key that repeats is drawn from all that its rules allow.
    draft.settled.resize(settled);
    for (const ColumnId id : obstacle->key) {
      if (std::ranges::contains(draft.settled, id) || random_.one_in(4)) continue;
      maker.source(id).draw_any(random_, draft.row().fields[id]);
      draft.settled.push_back(id);
    }
  }
  return obstacle;
}

std::optional<Obstacle> Placer::add_inner_rows(PlacedRow& placed, int setbacks) {
  for (TableId id = 0; id < spec_.tables.size(); ++id) {
    const spec::Table& table = spec_.table(id);
    if (!table.is_embedded() || table.host != spec_.table(placed.row.table).base) continue;
    std::uint64_t most = 3 + setbacks / 2;
    if (table.row_length > 0) {
      const std::uint64_t room = table.segments.width / table.row_length;
      most = workshop_.mode == Mode::edge ? room : std::min(most, room);
    }
    for (std::uint64_t left = random_.between(1, most); left > 0; --left, ++rows_of_[id]) {
      placed.row.inner.push_back({.table = id, .fields = Names(table.columns.size())});
      Draft draft{assembler_, placed, to_u32(placed.row.inner.size() - 1)};
      if (auto obstacle = fill(draft)) return obstacle;
      // A reader passes over a segment with nothing in it.
      if (table.origin == spec::Origin::segment &&
          std::ranges::all_of(draft.row().fields, is_blank))
        placed.row.inner.pop_back();
    }
  }
  write::fill_json_cells(spec_, placed.row);
  return std::nullopt;
}

bool Placer::has_marker(const PlacedRow& placed, TableId id) const {
  const spec::Table& own = spec_.table(placed.row.table);
  const spec::Table& table = spec_.table(id);
  const write::Writer& writer = workshop_.writers[table.layout];
  if (!own.starts_with.starts_with(table.starts_with)) {
    if (!table.starts_with.starts_with(own.starts_with)) return false;
    // The engine looks for a marker with the quotes taken off.
    const spec::Framing& framing = spec_.layouts[table.layout].framing;
    const std::string line = framing.quote
                                 ? fmt::to_string(fmt::join(placed.row.fields, framing.separator))
                                 : writer.line(placed.row);
    if (!line.starts_with(table.starts_with)) return false;
  }
  if (!table.when) return true;
  spec::Scratch scratch;
  if (id == placed.row.table || !reads_own_row(*table.when))
    return evaluate(*table.when, compose::RowScope(workshop_.plan, placed), scratch).is_true();
  const PlacedRow other{writer.read_as(placed.row, id), placed.number, placed.sequence,
                        placed.links};
  return evaluate(*table.when, compose::RowScope(workshop_.plan, other), scratch).is_true();
}

bool Placer::is_recognised(const PlacedRow& placed, Structure::StateId before) const {
  const spec::Table& own = spec_.table(placed.row.table);
  const spec::Layout& layout = spec_.layouts[own.layout];
  const write::Writer& writer = workshop_.writers[own.layout];
  const bool is_empty = own.starts_with.empty() &&
                        std::ranges::all_of(placed.row.fields, is_blank) &&
                        placed.row.inner.empty();
  const auto is_heading = [](const std::string& field, const spec::Column& column) {
    return equal_ignoring_case(field, column.heading);
  };
  if (is_empty ||
      (before == Structure::kStart && !own.columns.empty() &&
       std::ranges::equal(placed.row.fields, own.columns, is_heading)) ||
      (!layout.framing.comment.empty() &&
       writer.line(placed.row).starts_with(layout.framing.comment)))
    return false;
  if (!has_marker(placed, own.base)) return false;
  const auto& variants = spec_.table(own.base).variants;
  const auto variant =
      std::ranges::find_if(variants, [&](TableId id) { return has_marker(placed, id); });
  if ((variant == variants.end() ? own.base : *variant) != placed.row.table) return false;
  // A rival whose marker every such row has cannot be avoided, and the row's place must tell them
  // apart.
  return std::ranges::none_of(layout.structure.states[before].moves, [&](Structure::Move move) {
    const TableId id = layout.structure.states[move.to].table;
    const spec::Table& rival = spec_.table(id);
    return id != own.base && (rival.when || !own.starts_with.starts_with(rival.starts_with)) &&
           has_marker(placed, id);
  });
}

std::optional<Obstacle> Placer::add_as(TableId table, const std::shared_ptr<PlacedRow>& placed,
                                       Structure::StateId before, int setbacks, const Given& given,
                                       bool starts_record) {
  const TableId base = spec_.table(table).base;
  const std::size_t keys = keys_.remembered();
  std::optional<Obstacle> obstacle;
  for (int tries = 0; tries < kTriesForATable; ++tries) {
    placed->row.table = table;
    placed->row.fields.resize(spec_.table(table).columns.size());
    placed->row.inner.clear();
    Draft draft{.assembler = assembler_, .placed = *placed, .starts_record = starts_record};
    for (const auto& [column, text] : given)
      placed->row.fields[draft.settled.emplace_back(column)] = text;
    obstacle = fill(draft);
    const bool is_hopeless = obstacle.has_value();
    if (!obstacle) obstacle = add_inner_rows(*placed, setbacks);
    if (!obstacle && is_recognised(*placed, before)) {
      ++rows_of_[base];
      last_ = placed.get();
      assembler_.add(placed);
      return std::nullopt;
    }
    keys_.forget_after(keys);
    if (is_hopeless) break;
    ++rows_of_[base];  // Its number may be what gives it a rival's marker.
  }
  return obstacle.value_or(Obstacle{base});
}

std::optional<Obstacle> Placer::add(Structure::StateId before, int setbacks, const Given& given,
                                    bool starts_record) {
  const std::shared_ptr<PlacedRow> placed = assembler_.next_row();
  const std::vector<TableId> tables = candidates(*placed);
  std::optional<Obstacle> obstacle;
  int tries = 0;
  for (std::size_t i = 0; i < kRounds * tables.size(); ++i) {
    obstacle = add_as(tables[i % tables.size()], placed, before, setbacks, given, starts_record);
    if (!obstacle) return std::nullopt;
    obstacle->tries = tries += obstacle->tries;
  }
  return obstacle;
}

}  // namespace flatproof::generate

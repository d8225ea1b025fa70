#include "generate/records.hpp"

#include <algorithm>

#include "generate/balance.hpp"

namespace flatproof::generate {

RecordMaker::RecordMaker(Workshop& workshop, spec::LayoutId layout, compose::Assembler& assembler,
                         Placer& placer, Random& random)
    : workshop_(workshop),
      plan_(workshop.plan),
      layout_(plan_.spec.layouts[layout]),
      assembler_(assembler),
      placer_(placer),
      random_(random) {
  for (const plan::RuleId id : plan_.record_rules) {
    spec::LayoutId last = 0;
    for_each_node_of(plan_.rules[id], [&](const spec::Expression& node) {
      if (node.aggregate) last = std::max(last, plan_.spec.table(node.aggregate->table).layout);
    });
    if (last == layout) rules_.push_back(&plan_.rules[id]);
  }
}

std::optional<Obstacle> RecordMaker::add_rows(spec::Structure::StateId before, std::uint64_t count,
                                              const Parent* parent) {
  const spec::Record& record = *plan_.spec.record;
  Placer::Given given;
  for (std::size_t i = 0; parent != nullptr && i < record.key.size(); ++i)
    given.emplace_back(layout_.key[i], parent->root.row.fields[record.key[i]]);
  for (std::uint64_t made = 0; made < count; ++made) {
    if (made > 0) {
      before = assembler_.position().state;
      const auto& moves = layout_.structure.states[before].moves;
      const auto again = std::ranges::find(moves, before, &spec::Structure::Move::to);
      if (again == moves.end()) break;
      assembler_.close_to(again->kept);
      assembler_.enter(*again);
    }
    if (auto obstacle = placer_.add(before, 0, given, made == 0)) return obstacle;
    if (!given.empty()) continue;
    for (const auto* columns : {&record.key, &record.shared}) {
      for (const ColumnId column : *columns)
        given.emplace_back(column, placer_.last().row.fields[column]);
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> RecordMaker::settle(const std::vector<PlacedRow*>& rows, Parent* parent) {
  PlacedRow& root = parent != nullptr ? parent->root : *rows[0];
  compose::Totals totals;
  const auto add_up = [&]() -> const compose::Totals& {
    totals = parent != nullptr ? parent->totals : compose::Totals(plan_.record_extent);
    for (const PlacedRow* row : rows) totals.add(plan_, *row);
    return totals;
  };
  const auto fails = [&](const plan::Rule* rule) {
    return compose::fails(*rule, compose::RowScope(plan_, root, kNone, &add_up()));
  };
  for (const plan::Rule* rule : rules_) {
    const auto text = rule->source->expected
                          ? compose::expected_text(*rule, {plan_, root, kNone, &add_up()})
                          : std::nullopt;
    if (text) root.row.fields[rule->columns[0]] = *text;
    if (fails(rule)) balance(workshop_, assembler_, {*rule, root, rows, add_up}, random_);
  }
  for (const ColumnId column :
       parent == nullptr ? plan_.spec.record->shared : std::vector<ColumnId>()) {
    for (PlacedRow* line : rows) {
      if (line->row.fields[column] != root.row.fields[column])
        assembler_.edit(*line, [&] { line->row.fields[column] = root.row.fields[column]; });
    }
  }
  if (const auto rule = std::ranges::find_if(rules_, fails); rule != rules_.end())
    return Obstacle{(*rule)->table, *rule};
  if (parent == nullptr) return std::nullopt;
  if (const plan::Demand* own = workshop_.maker(root.row.table).failing({plan_, root}, true))
    return Obstacle{root.row.table, own->rule};
  parent->totals = add_up();
  return std::nullopt;
}

std::optional<Obstacle> RecordMaker::add(spec::Structure::StateId before, std::uint64_t rows_left,
                                         Parent* parent) {
  constexpr int kMostTries = 120;
  constexpr int kMostSpent = 50'000;
  const compose::Assembler::Position start = assembler_.position();
  const Placer::Position placed = placer_.position();
  std::optional<Obstacle> obstacle;
  for (int tries = 0, spent = 0; tries < kMostTries && spent < kMostSpent; ++tries) {
    // Further and further from the usual size, in case a rule counts the rows.
    std::uint64_t count =
        tries < 4 ? least_rows_ + random_.below(3) : random_.between(1, 3 + tries * tries / 32);
    if (tries < 4 && rows_left < count + least_rows_) count = std::max<std::uint64_t>(rows_left, 1);
    obstacle = add_rows(before, count, parent);
    if (!obstacle) obstacle = settle(assembler_.rows_from(start.rows + 1), parent);
    if (!obstacle) {
      if (tries >= 4 && rows_left >= least_rows_) least_rows_ = count;
      return std::nullopt;
    }
    obstacle->tries = spent += obstacle->tries;
    assembler_.rewind(start);
    placer_.rewind(placed);
  }
  return obstacle;
}

}  // namespace flatproof::generate

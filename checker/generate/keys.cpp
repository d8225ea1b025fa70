#include "generate/keys.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace flatproof::generate {
namespace {

bool is_lifted(const plan::Rule& rule, const spec::Scope& row) {
  if (!rule.when()) return false;
  spec::Scratch scratch;
  const spec::Value applies = evaluate(*rule.when(), row, scratch);
  return applies.known() && !applies.is_true();
}

}  // namespace

Keys::Keys(Workshop& workshop, Random& random) : workshop_(workshop), offset_(random.next()) {
  const plan::Plan& plan = workshop.plan;
  if (const auto& record = plan.spec.record; record && !record->key.empty())
    add(record->root, record->key, nullptr);
  for (const plan::RuleId id : plan.unique_rules)
    add(plan.rules[id].table, plan.rules[id].columns, &plan.rules[id]);
}

void Keys::add(TableId table, const std::vector<ColumnId>& columns, const plan::Rule* rule) {
  const plan::Plan& plan = workshop_.plan;
  const TableId rows = plan::rows_table(plan.spec, table);
  Key& key = keys_.emplace_back(Key{table, columns, rule});
  const spec::Layout& layout = plan.spec.layout_of(rows);
  // Groups can run a little past the rows that were asked for, and a root can have many inner rows.
  const bool is_inner = plan.spec.table(rows).is_embedded() || plan.spec.table(rows).layout > 0;
  const std::uint64_t wanted = (workshop_.most_rows + 16) * (is_inner ? 16 : 1);
  for (const ColumnId column : columns) {
    const bool is_parents =
        layout.keyed_table == table && (std::ranges::contains(layout.key, column) ||
                                        (plan.spec.table(rows).layout == 0 &&
                                         std::ranges::contains(plan.spec.record->shared, column)));
    const auto has_enough = [&](TableId member) {
      RowMaker& maker = workshop_.maker(member);
      return maker.is_free(column) && maker.source(column).reserve_distinct(wanted) == wanted;
    };
    if (key.numbered == kNone && !is_parents && !spec::is_derived(column) &&
        std::ranges::all_of(plan.tables[rows].family, has_enough))
      key.numbered = column;
  }
}

bool Keys::applies(const Key& key, const Draft& draft) const {
  const spec::Spec& spec = workshop_.plan.spec;
  const TableId table = draft.row().table;
  if (spec.table(key.table).origin != spec::Origin::grouped)
    return key.table == table || key.table == spec.table(table).base;
  return spec.table(key.table).host == spec.table(table).base && draft.starts_record;
}

void Keys::number(Draft& draft, std::uint64_t index) {
  for (const Key& key : keys_) {
    if (!applies(key, draft)) continue;
    RowMaker& maker = workshop_.maker(draft.row().table);
    if (key.numbered != kNone && !std::ranges::contains(draft.settled, key.numbered)) {
      maker.source(key.numbered).nth(index, offset_, draft.row().fields[key.numbered]);
      draft.settled.push_back(key.numbered);
    }
  }
}

std::optional<Obstacle> Keys::remember(const Draft& draft) {
  const std::size_t before = log_.size();
  const compose::RowScope row(workshop_.plan, draft.placed, draft.inner);
  for (Key& key : keys_) {
    if (key.numbered != kNone || !applies(key, draft)) continue;
    if (key.rule != nullptr && is_lifted(*key.rule, row)) continue;
    Names texts;
    for (const ColumnId column : key.columns)
      texts.emplace_back(row.field({draft.row().table, column}).text);
    if (std::ranges::all_of(texts, is_blank)) continue;
    const auto [entry, added] = key.seen.insert(std::move(texts));
    if (added) {
      log_.emplace_back(&key, entry);
      continue;
    }
    forget_after(before);
    return Obstacle{key.table, key.rule, workshop_.plan.spec.fields_behind(key.table, key.columns)};
  }
  return std::nullopt;
}

void Keys::forget_after(std::size_t count) {
  for (; log_.size() > count; log_.pop_back()) log_.back().first->seen.erase(log_.back().second);
}

}  // namespace flatproof::generate

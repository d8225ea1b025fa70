// Makes and hashes the keys that the merge will look up, so that it has only the looking to do.
#include <algorithm>

#include "engine/inspect.hpp"

namespace flatproof::engine {
namespace {

const Key kBlank{std::string_view()};

/// The key of each row of a table's family, by row. Blank elsewhere; a malformed row's is a guess.
void spread_column(Work& work, TableId table, ColumnId column, RawVector<Key>& keys) {
  const TypedBatch& typed = work.batch_of(table);
  keys.resize(typed.batch.owned);
  std::ranges::fill(keys, kBlank);
  for (const TableId member : work.file().plan.tables[table].family) {
    Columns& columns = work.columns[member];
    for (const Cell& cell : columns.filled(column)) keys[cell.row] = Key(cell);
    for (const std::uint32_t row : columns.malformed()) {
      const std::string_view text = RowView(typed, row).lenient().own_field(column).text;
      if (!is_blank(text)) keys[row] = Key(text);
    }
  }
}

enum class BlankWhen : std::uint8_t { any_part_is, all_parts_are };

/// Valid until the thread's next call.
const RawVector<Key>& spread_key(Work& work, TableId table, const std::vector<ColumnId>& columns,
                                 BlankWhen blank_when, KeyList& list) {
  thread_local std::vector<RawVector<Key>> parts;
  parts.resize(std::max(parts.size(), columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) spread_column(work, table, columns[i], parts[i]);
  list.joined.clear();
  if (columns.size() == 1) return parts[0];

  // Sized first, so that the keys that view it stay valid.
  const auto used = std::span(parts).first(columns.size());
  std::size_t room = 0;
  for (const auto& part : used) {
    for (const Key& key : part) room += key.text().size() + 1;
  }
  list.joined.reserve(room);
  for (std::size_t row = 0; row < parts[0].size(); ++row) {
    const std::size_t start = list.joined.size();
    std::size_t blanks = 0;
    for (const auto& part : used) {
      list.joined.append(part[row].text()).append(kKeySeparator);
      blanks += part[row].empty() ? 1 : 0;
    }
    const bool blank = blanks >= (blank_when == BlankWhen::any_part_is ? 1 : columns.size());
    parts[0][row] = blank ? kBlank : Key(std::string_view(list.joined).substr(start));
  }
  return parts[0];
}

void take_keys(const RawVector<Key>& keys, KeyList& list) {
  list.keys.resize(list.rows.size());
  list.hashes.resize(list.rows.size());
  for (std::size_t i = 0; i < list.rows.size(); ++i) {
    const Key& key = keys[list.rows[i]];
    list.keys[i] = key;
    list.hashes[i] = key.hash();
  }
}

void spread_record_values(Work& work, TableId table) {
  const plan::Plan& plan = work.file().plan;
  const Key unreadable(kUnreadable);
  work.record_values.resize(plan.record_columns.size());
  for (std::size_t i = 0; i < plan.record_columns.size(); ++i) {
    RawVector<Key>& values = work.record_values[i];
    spread_column(work, table, plan.record_columns[i], values);
    for (const TableId member : plan.tables[table].family) {
      for (const std::uint32_t row : work.columns[member].malformed()) values[row] = unreadable;
    }
    for (std::uint32_t row = 0; spec::is_derived(plan.record_columns[i]) && row < work.size();
         ++row) {
      const RowView view(work.typed, row);
      if (view.has_table() && view.table().base == table &&
          !view.own_field(plan.record_columns[i]).readable)
        values[row] = unreadable;
    }
    // A value that has an error of its own is not also said to differ from its neighbours.
    for (const Fault& fault : work.faults) {
      if (fault.kind != Fault::Kind::rule) continue;
      const plan::Rule& rule = plan.rules[fault.subject];
      if (plan.spec.table(rule.table).base == table && rule.severity == Severity::error &&
          rule.condition == nullptr && !rule.columns.empty() &&
          rule.columns[0] == plan.record_columns[i] && i < plan.spec.record->shared.size()) {
        values[fault.row] = unreadable;
      }
    }
  }
}

/// The rows that differ from the child row before them in key, shared values or soundness.
void find_runs(Work& work, TableId table, const RawVector<Key>& keys, std::size_t shared) {
  const auto& family = work.file().plan.tables[table].family;
  std::span<const std::uint32_t> rows = work.typed.rows_of[table];
  RawVector<std::uint32_t> merged;
  if (family.size() > 1) {
    for (const TableId member : family)
      merged.insert(merged.end(), work.typed.rows_of[member].begin(),
                    work.typed.rows_of[member].end());
    std::ranges::sort(merged);
    rows = merged;
  }
  auto& starts = work.record_keys.rows;
  starts.assign(rows.begin(), rows.end());
  std::size_t count = std::min<std::size_t>(rows.size(), 1);
  const std::uint8_t* sound = work.typed.sound.data();
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    const std::uint32_t before = rows[i - 1];
    int same = static_cast<int>(keys[row] == keys[before]) & sound[row] & sound[before] &
               static_cast<int>(!keys[row].empty());
    for (std::size_t v = 0; v < shared; ++v) {
      same &= static_cast<int>(work.record_values[v][row] == work.record_values[v][before]);
    }
    starts[count] = row;
    count += 1 - same;
  }
  starts.resize(count);
}

}  // namespace

void gather_unique_keys(Work& work, plan::RuleId id, KeyList& list) {
  const plan::Plan& plan = work.file().plan;
  const plan::Rule& rule = plan.rules[id];
  const TableId table = plan::rows_table(plan.spec, rule.table);
  const RawVector<Key>& keys =
      spread_key(work, table, rule.columns, BlankWhen::all_parts_are, list);

  list.rows.resize(keys.size());
  std::size_t count = 0;
  for (const TableId member : plan.tables[table].family) {
    Columns& columns = work.columns[member];
    const spec::Value always = spec::Value::of_truth(true);
    const spec::Values applies =
        rule.when() ? columns.evaluate(*rule.when()) : spec::Values{&always, 0};
    const auto rows = columns.all();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!keys[rows[i]].empty() && applies[i].applies()) list.rows[count++] = rows[i];
    }
  }
  list.rows.resize(count);
  if (plan.tables[table].family.size() > 1) std::ranges::sort(list.rows);
  take_keys(keys, list);
}

std::vector<std::uint32_t> rows_of_run(const Work& work, std::size_t run) {
  const auto& starts = work.record_keys.rows;
  const std::uint32_t end = run + 1 < starts.size() ? starts[run + 1] : work.size();
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = starts[run]; row < end; ++row) {
    if (RowView(work.typed, row).role() == Role::child) rows.push_back(row);
  }
  return rows;
}

void gather_record_keys(Work& work) {
  const File& file = work.file();
  const spec::Record& record = *file.spec().record;
  const spec::Layout& layout = file.layout();
  const TableId table = layout.keyed_table.value_or(record.root);
  const bool is_main = file.layout_id == 0;
  if (is_main) spread_record_values(work, table);

  KeyList& list = work.record_keys;
  const RawVector<Key>& keys = spread_key(work, table, layout.keyed_table ? layout.key : record.key,
                                          BlankWhen::any_part_is, list);
  if (layout.keyed_table) {
    find_runs(work, table, keys, is_main ? record.shared.size() : 0);
  } else {
    list.rows = work.typed.roots;
  }
  take_keys(keys, list);
  if (file.spec().has_keyed_rows()) {
    work.record_stretches.starts = list.rows;
    add_up(work, file.plan.record_extent, work.record_stretches);
  }
}

}  // namespace flatproof::engine

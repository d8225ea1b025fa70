#include "engine/records.hpp"

#include <algorithm>
#include <utility>

#include "engine/inspect.hpp"

namespace flatproof::engine {
namespace {

/// The index of the last of the ordered `starts` at or before `row`.
std::size_t run_of(const RawVector<std::uint32_t>& starts, std::uint32_t row) {
  return count_up_to(starts, row) - 1;
}

void add_blank_key(Work& work, std::uint32_t row, const std::vector<ColumnId>& key) {
  const RowView view(work.typed, row);
  if (!view.sound()) return;
  const auto blank =
      std::ranges::find_if(key, [&](ColumnId id) { return is_blank(view.own_field(id).text); });
  work.faults.push_back({row, Fault::Kind::blank_key, *blank});
}

/// Nothing that goes wrong later in a row can move the fields that lead it.
bool leads_the_row(const File& file, const std::vector<ColumnId>& key) {
  const spec::Table& table = file.spec().table(*file.layout().keyed_table);
  return std::ranges::all_of(key,
                             [&](ColumnId id) { return file.field_index(table, id) < key.size(); });
}

}  // namespace

Records::Records(const plan::Plan& plan, Recorder& recorder)
    : plan_(plan),
      recorder_(recorder),
      grouped_(plan.spec.layouts[0].keyed_table.has_value()),
      totals_(plan.record_extent.totals.size()),
      values_(plan.record_columns.size()) {}

void Records::merge(Work& work) {
  if (!plan_.spec.record || plan_.spec.record->key.empty()) return;
  work.record_ids.resize(work.record_keys.rows.size());
  if (work.file().layout().keyed_table) {
    merge_children(work);
  } else {
    merge_roots(work);
  }
}

void Records::merge_roots(Work& work) {
  const KeyList& list = work.record_keys;
  const bool has_child_files = plan_.spec.has_keyed_rows();
  // Nested children at the start of a batch belong to the last root of the one before.
  if (has_child_files && last_id_ != kNone) add_totals(work, 0, last_id_);
  for (std::size_t i = 0; i < list.rows.size(); ++i) {
    keys_.prefetch(list.hashes[std::min(i + KeyTable::kPrefetchDistance, list.rows.size() - 1)]);
    const std::uint32_t row = list.rows[i];
    const bool sound = work.typed.sound[row] != 0;
    last_id_ = kNone;
    if (list.keys[i].empty()) {
      add_blank_key(work, row, plan_.spec.record->key);
      continue;
    }
    // A malformed root's key is only a guess, but it keeps its children from looking lost.
    if (!sound && !has_child_files) continue;
    const std::uint32_t known = keys_.size();
    const std::uint32_t id = keys_.insert(list.keys[i], list.hashes[i]);
    if (id != known) {
      if (sound) work.faults.push_back({row, Fault::Kind::duplicate, 0, lines_[id]});
      if (has_child_files) {
        recorder_.hold(numbers_[id]);
        doubt(id);
      }
      continue;
    }
    start_record(work, row);
    if (!has_child_files) continue;
    numbers_.append() = work.typed.records_before + i;
    last_id_ = id;
    add_totals(work, i + 1, id);
    note_values(work, i, id);
  }
}

void Records::merge_children(Work& work) {
  const KeyList& list = work.record_keys;
  const bool is_main = work.file().layout_id == 0;
  const auto ahead = [&](std::size_t run, std::size_t by) {
    return std::min(run + by, list.rows.size() - 1);
  };
  for (std::size_t run = 0; run < list.rows.size(); ++run) {
    keys_.prefetch(list.hashes[ahead(run, KeyTable::kPrefetchDistance)]);
    keys_.prefetch_key(list.hashes[ahead(run, KeyTable::kPrefetchDistance / 2)]);
    const std::uint32_t id = work.record_ids[run] = find_or_start(work, run);
    if (id == kNone) continue;
    if (std::exchange(after_orphan_, false)) doubt(id);
    last_id_ = id;
    if (is_main) note_values(work, run, id);
  }
  // A loop of their own, in which the totals of scattered records can be fetched early.
  for (std::size_t i = 0; i < totals_.size(); ++i) {
    const Decimal* shares = work.record_stretches.totals[i].data() + 1;
    for (std::size_t run = 0; run < list.rows.size(); ++run) {
      if (const std::uint32_t later = work.record_ids[ahead(run, KeyTable::kPrefetchDistance)];
          later != kNone)
        totals_[i].prefetch(later);
      if (work.record_ids[run] != kNone) totals_[i].add(work.record_ids[run], shares[run]);
    }
  }
}

std::uint32_t Records::find_or_start(Work& work, std::size_t run) {
  const File& file = work.file();
  const KeyList& list = work.record_keys;
  const std::uint32_t row = list.rows[run];
  const Key& key = list.keys[run];
  const bool sound = work.typed.sound[row] != 0;
  const bool continues = last_id_ != kNone && !sound && keys_.key(last_id_) == key;
  if (key.empty() || (!sound && !continues && !leads_the_row(file, file.layout().key))) {
    // The row may be missing from a record next to it, which should not be blamed for that.
    if (key.empty()) add_blank_key(work, row, file.layout().key);
    if (last_id_ != kNone) doubt(last_id_);
    after_orphan_ = true;
    return kNone;
  }

  if (file.layout_id != 0) {
    const std::uint32_t id = keys_.find(key, list.hashes[run]);
    if (id == kNone && sound) {
      for (const std::uint32_t lost : rows_of_run(work, run))
        work.faults.push_back({lost, Fault::Kind::missing_row});
    }
    return id;
  }
  const std::uint32_t known = keys_.size();
  const std::uint32_t id = keys_.insert(key, list.hashes[run]);
  if (id == known) start_record(work, row);
  if (id == known && !sound) {
    unconfirmed_.insert(id);
    doubt(id);
  } else if (sound && !unconfirmed_.empty()) {
    unconfirmed_.erase(id);
  }
  return id;
}

void Records::start_record(const Work& work, std::uint32_t row) {
  lines_.push_back(work.typed.batch.line(work.typed.batch.rows[row]));
  for (TotalColumn& totals : totals_) totals.append();
  for (auto& values : values_) values.append();
}

void Records::add_totals(const Work& work, std::size_t stretch, std::uint32_t id) {
  for (std::size_t i = 0; i < totals_.size(); ++i)
    totals_[i].add(id, work.record_stretches.totals[i][stretch]);
}

void Records::doubt(std::uint32_t id) {
  for (TotalColumn& totals : totals_) totals.add(id, Decimal::unknown());
}

void Records::note_values(Work& work, std::size_t run, std::uint32_t id) {
  const std::uint32_t row = work.record_keys.rows[run];
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Key& value = work.record_values[i][row];
    std::uint32_t& kept = values_[i][id];
    if (value.text() == kUnreadable) continue;
    if (kept == kUnset) {
      kept = 1 + texts_.insert(value, value.hash());
    } else if (texts_.key(kept - 1) != value && !spec::is_derived(plan_.record_columns[i])) {
      for (const std::uint32_t other : rows_of_run(work, run)) {
        work.faults.push_back({other, Fault::Kind::disagrees, plan_.record_columns[i], id});
      }
    }
  }
}

Recorder::RecordId Records::record_of(const Work& work, std::uint32_t row) const {
  const RowView view(work.typed, row);
  if (view.role() == Role::control) return std::nullopt;
  if (!work.file().layout().keyed_table) {
    // The child of a root that is missing has no record; the file is held for that already.
    const std::uint64_t records = view.records_so_far();
    return records == 0 ? std::nullopt : Recorder::RecordId(records - 1);
  }
  const std::uint32_t id = work.record_ids[run_of(work.record_keys.rows, row)];
  return id == kNone ? std::nullopt : Recorder::RecordId(number_of(id));
}

bool Records::starts_record(const Work& work, std::uint32_t row) const {
  const std::uint32_t id = work.record_ids[run_of(work.record_keys.rows, row)];
  return id != kNone && lines_[id] == work.typed.batch.line(work.typed.batch.rows[row]);
}

spec::Field Records::shared_value(std::uint32_t id, ColumnId column) const {
  const auto index = std::ranges::find(plan_.record_columns, column) - plan_.record_columns.begin();
  const std::uint32_t kept = values_[index][id];
  return {&plan_.spec.table(plan_.spec.record->root).column(column),
          kept == kUnset ? "" : texts_.key(kept - 1).text(), kept != kUnset};
}

}  // namespace flatproof::engine

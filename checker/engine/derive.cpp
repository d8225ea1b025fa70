#include "engine/derive.hpp"

#include <algorithm>

#include "engine/columns.hpp"

namespace flatproof::engine {
namespace {

/// A block at a time, since each step into a large map is a cache miss, and those can overlap.
void look_up(const spec::Derivation& derivation, const TypedBatch& typed,
             std::span<const std::uint32_t> rows, DerivedRows& found) {
  std::array<std::optional<Key>, KeyTable::kPrefetchDistance> keys;
  std::array<std::string, keys.size()> rooms;
  std::array<spec::Entry, keys.size()> entries{};
  for (std::size_t count = 0; !rows.empty(); rows = rows.subspan(count)) {
    count = std::min(keys.size(), rows.size());
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = key_in(derivation, RowView(typed, rows[i]), rooms[i]);
      if (keys[i]) derivation.map->prefetch(*keys[i]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (keys[i]) derivation.map->prefetch_key(*keys[i]);
    }
    for (std::size_t i = 0; i < count; ++i)
      found.entries[rows[i]] = entries[i] = entry_of(derivation, keys[i]);
    derivation.map->prefetch_values(std::span(entries).first(count));
  }
}

void work_out(const spec::Derivation& derivation, const TypedBatch& typed,
              std::span<const std::uint32_t> rows, DerivedRows& found) {
  thread_local spec::Scratch scratch;
  const spec::Column& column =
      typed.file->spec().table(derivation.table).column(derivation.columns[0]);
  RowInputs inputs(typed, rows);
  const spec::Values values = evaluate(*derivation.expression, inputs, scratch);
  for (std::size_t i = 0; i < rows.size(); ++i)
    found.entries[rows[i]] =
        entry_of(derivation, column, values[i], RowView(typed, rows[i]), found.texts);
}

}  // namespace

void derive_columns(TypedBatch& typed) {
  const plan::Plan& plan = typed.file->plan;
  typed.derived.resize(plan.spec.derivations.size());
  for (std::size_t id = 0; id < typed.derived.size(); ++id) {
    const spec::Derivation& derivation = plan.spec.derivations[id];
    DerivedRows& found = typed.derived[id];
    found.entries.resize(typed.batch.owned);
    found.texts.clear();
    for (const TableId member : plan.tables[derivation.table].family)
      (derivation.map ? look_up : work_out)(derivation, typed, typed.rows_of[member], found);
  }
}

}  // namespace flatproof::engine

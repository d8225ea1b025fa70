#include "engine/typed_batch.hpp"

#include "engine/causes.hpp"
#include "engine/derive.hpp"
#include "engine/row_view.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {

void TypedBatch::reset(const File& of) {
  file = &of;
  tables.resize(batch.owned);
  states.resize(batch.owned);
  sound.clear();
  roots.clear();
  carried.assign(of.layout_plan().links.size(), nullptr);
  // One row more, for looking ahead.
  links.resize((batch.owned + 1) * link_count());
  rows_of.resize(of.spec().tables.size());
  for (auto& rows : rows_of) rows.clear();
  rows_before_of.resize(rows_of.size());
}

std::shared_ptr<const TypedBatch> keep_row(const TypedBatch& from, std::uint32_t row,
                                           bool and_links) {
  const RowView view(from, row);
  const TableId table = from.tables[row];
  auto kept = std::make_shared<TypedBatch>();
  kept->batch.assign_row(from.batch, from.batch.rows[row], !from.file->is_fixed(view.table()));
  kept->reset(*from.file);
  kept->tables[0] = from.tables[row];
  kept->states[0] = from.states[row];
  kept->rows_of[table].push_back(0);
  kept->rows_before_of[table] = view.row_in_table() - 1;
  kept->rows_before = view.row_number() - 1;
  kept->records_before = view.records_so_far();
  // A row that is kept as it is typed has not been checked yet.
  kept->sound.push_back(from.sound.empty() ? 1 : from.sound[row]);
  if (from.sound.empty() && (!settle_shape(*kept, 0) || is_misread({*kept, 0}))) kept->sound[0] = 0;

  for (std::size_t link = 0; link < from.link_count(); ++link) {
    std::uint32_t value =
        and_links ? from.links[row * from.link_count() + link] : TypedBatch::kNoRow;
    if (value >= TypedBatch::kCarried &&
        from.file->layout_plan().links[link].kind != plan::Link::Kind::sequence) {
      kept->carried[link] = value == TypedBatch::kCarried
                                ? from.carried[link]
                                : keep_row(from, value - TypedBatch::kFirstRow, false);
      value = TypedBatch::kCarried;
    }
    kept->links[link] = value;
  }
  derive_columns(*kept);
  return kept;
}

}  // namespace flatproof::engine

#include "deliver/record_rows.hpp"

#include <algorithm>

namespace flatproof::deliver {

void RecordRows::row(const engine::Work& work, std::uint32_t index,
                     std::optional<std::uint64_t> record) {
  if (!record) return;
  // Records are numbered in the order of their first rows.
  bool is_first = *record >= records_;
  if (is_first) records_ = *record + 1;
  work.for_row_and_inner(index, [&](const engine::RowView& view) {
    visit(view, {*record, rows_++, std::exchange(is_first, false), work});
  });
}

}  // namespace flatproof::deliver

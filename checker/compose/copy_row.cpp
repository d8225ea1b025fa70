#include "compose/copy_row.hpp"

#include <algorithm>

namespace flatproof::compose {
namespace {

write::Row fields_of(const engine::RowView& view) {
  write::Row row{.table = view.has_table() ? view.table_id() : 0};
  for (spec::ColumnId id = 0; view.sound() && id < view.table().columns.size(); ++id)
    row.fields.emplace_back(view.own_field(id).text);
  return row;
}

}  // namespace

write::Row copy_row(const engine::Work& work, std::uint32_t index) {
  write::Row row;
  work.for_row_and_inner(index, [&](const engine::RowView& view) {
    (&view.typed() == &work.typed ? row : row.inner.emplace_back()) = fields_of(view);
  });
  row.state = work.typed.states[index];
  row.written = work.typed.batch.text(work.typed.batch.rows[index]);
  return row;
}

std::optional<std::string> line_end_after(const engine::Work& work, std::uint32_t index) {
  const read::Batch& batch = work.typed.batch;
  const std::string_view rest =
      batch.text().substr(batch.rows[index].begin - kPadding + batch.rows[index].size);
  if (rest.empty()) return std::nullopt;
  return std::string(rest.substr(0, read::line_end_size(rest, work.file().framing)));
}

}  // namespace flatproof::compose

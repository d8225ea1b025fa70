#include "reports/text_rows.hpp"

namespace flatproof::reports {

void format_rows(engine::Work& work, const RowFormat& format) {
  engine::Formatted& output = work.output;
  for (std::uint32_t index = 0; index < work.size(); ++index) {
    if (work.typed.sound[index] != 0)
      work.for_row_and_inner(index,
                             [&](const engine::RowView& view) { format(view, output.text); });
    output.ends.push_back(to_u32(output.text.size()));
  }
}

void TextRows::row(const engine::Work& work, std::uint32_t index,
                   std::optional<std::uint64_t> record) {
  if (index == 0) first_unwritten_ = 0;
  const bool is_skipped = record && verdicts_.is_skipped(*record);
  if (!is_skipped && index + 1 < work.size()) return;
  output_.write(work.output.text_of(first_unwritten_, is_skipped ? index : index + 1));
  first_unwritten_ = index + 1;
}

}  // namespace flatproof::reports

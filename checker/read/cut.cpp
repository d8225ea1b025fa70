// These loops run once for every field of a file, and what limits them is the length of their
// chains of dependent loads. So the first pass only writes each cell and notes whether any needs
// more: quotes taken off, or dropping for being blank. Most columns need no second pass.
#include "read/cut.hpp"

#include <algorithm>
#include <bit>

#include "value/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/cut.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each instruction set.
#include "read/masks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatproof::read::HWY_NAMESPACE {
namespace {

using spec::Padding;

struct Doubts {
  std::uint32_t smallest = 1;
  std::uint32_t spaces = 0;

  HWY_INLINE void note(const char* data, std::uint32_t size) {
    smallest = std::min(smallest, size);
    spaces |= size * kSpaceStarts[to_byte(*data)];
  }
};

HWY_INLINE Cell* drop_blanks(std::span<Cell> cells, Doubts doubts) {
  Cell* next = cells.data();
  if (doubts.spaces != 0) {
    return std::remove_if(next, next + cells.size(),
                          [](auto& cell) { return is_blank(cell.text()); });
  }
  if (doubts.smallest > 0) return next + cells.size();
  // Which cells are empty cannot be predicted, so this is no branch.
  for (const Cell cell : cells) {
    *next = cell;
    next += static_cast<int>(cell.size != 0);
  }
  return next;
}

/// `Size` is how many bytes one mask covers; 0 for a column that is too wide for any.
template <std::size_t Size, Padding Pad>
Cell* cut_padded(const RowSet& rows, spec::Span span, Cell* cells) {
  constexpr bool kKeepsStart = Pad == Padding::after;
  constexpr bool kKeepsEnd = Pad == Padding::before;
  const std::uint64_t all = ~0ULL >> (64 - std::min(span.width, 64U));
  const char* const text = rows.batch->buffer.data() + span.offset;
  Doubts doubts;
  Cell* next = cells;
  for (const auto [start, row] : rows.entries) {
    if (Size == 0 || start == RowSet::kIrregular) [[unlikely]] {
      const std::string_view field = unpadded(rows.batch->slice(rows.batch->rows[row], span), Pad);
      *next = {field.data(), to_u32(field.size()), row};
    } else if (Pad == Padding::none) {
      *next = {text + start, span.width, row};
    } else {
      // Padding that is not taken off counts as text, unless the field holds nothing else.
      const std::uint64_t used = all & ~mask_of<std::max<std::size_t>(Size, 1)>(text + start, ' ');
      const auto first = kKeepsStart ? 0U : std::countr_zero(used) & 63U;
      const auto last = kKeepsEnd ? span.width - 1 : 63U ^ std::countl_zero(used | 1U);
      *next = {text + start + first, (last + 1 - first) * static_cast<unsigned>(used != 0), row};
    }
    doubts.note(next->data, next->size);
    ++next;
  }
  return drop_blanks({cells, next}, doubts);
}

template <Padding Pad>
Cell* cut_by_width(const RowSet& rows, spec::Span span, Cell* cells) {
  if (span.width <= 16) return cut_padded<16, Pad>(rows, span, cells);
  return span.width <= 64 ? cut_padded<64, Pad>(rows, span, cells)
                          : cut_padded<0, Pad>(rows, span, cells);
}

Cell* cut_spans(const RowSet& rows, spec::Span span, Padding padding, Cell* cells) {
  if (padding == Padding::after) return cut_by_width<Padding::after>(rows, span, cells);
  if (padding == Padding::before) return cut_by_width<Padding::before>(rows, span, cells);
  if (padding == Padding::both) return cut_by_width<Padding::both>(rows, span, cells);
  return cut_padded<64, Padding::none>(rows, span, cells);
}

Cell* cut_fields(const RowSet& rows, std::uint32_t field, Cell* cells) {
  const Batch& batch = *rows.batch;
  const char* const text = batch.buffer.data() + 1;
  const std::uint32_t* const bounds = batch.bounds.data() + field;
  std::array<std::uint8_t, 256> suspect = kSpaceStarts;
  if (batch.quote) suspect[to_byte(*batch.quote)] = 1;

  Doubts doubts;
  Cell* next = cells;
  for (const auto [start, row] : rows.entries) {
    const std::uint32_t before = bounds[start];
    const std::uint32_t size = bounds[start + std::size_t{1}] - before - 1;
    *next++ = {text + before, size, row};
    doubts.smallest = std::min(doubts.smallest, size);
    doubts.spaces |= size * suspect[to_byte(text[before])];
  }
  if (doubts.spaces != 0 && batch.quote) {
    doubts = {};
    const char quote = *batch.quote;
    for (Cell& cell : std::span(cells, next)) {
      const auto quoted = static_cast<std::uint32_t>(*cell.data == quote);
      cell = {cell.data + quoted, cell.size - 2 * quoted, cell.row};
      doubts.note(cell.data, cell.size);
    }
  }
  return drop_blanks({cells, next}, doubts);
}

}  // namespace
}  // namespace flatproof::read::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatproof::read {

HWY_EXPORT(cut_spans);
HWY_EXPORT(cut_fields);

void RowSet::assign_delimited(const Batch& of, std::span<const std::uint32_t> rows) {
  batch = &of;
  entries.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    entries[i] = {of.rows[rows[i]].first_bound, rows[i]};
}

void RowSet::assign_fixed(const Batch& of, std::span<const std::uint32_t> rows,
                          std::uint32_t length) {
  batch = &of;
  entries.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = of.rows[rows[i]];
    entries[i] = {row.mapped || row.width < length ? kIrregular : row.begin, rows[i]};
  }
}

std::size_t cut_field(const RowSet& rows, std::uint32_t index, Cell* cells) {
  return HWY_DYNAMIC_DISPATCH(cut_fields)(rows, index, cells) - cells;
}

std::size_t cut_span(const RowSet& rows, spec::Span span, spec::Padding padding, Cell* cells) {
  return HWY_DYNAMIC_DISPATCH(cut_spans)(rows, span, padding, cells) - cells;
}

}  // namespace flatproof::read
#endif

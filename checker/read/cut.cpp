// Whether a field is blank, and where its padding starts, are both unpredictable. So every cell is
// written, and the count moves on only past the filled ones; and padding is found in a mask.
#include "read/cut.hpp"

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

HWY_INLINE Cell* append(Cell* next, const char* data, std::uint32_t size, std::uint32_t row) {
  *next = {data, size, row};
  const std::uint32_t doubtful_size = size * static_cast<std::uint32_t>(may_start_space(*data));
  if (doubtful_size != 0 && is_blank({data, size})) [[unlikely]] {
    return next;
  }
  return next + static_cast<int>(size != 0);
}

template <std::size_t Size>
Cell* cut_narrow(const Batch& batch, std::span<const std::uint32_t> indexes, spec::Span span,
                 Padding padding, Cell* next) {
  const std::uint64_t all = ~0ULL >> (64 - span.width);
  // Padding that is not taken off is treated as text, unless the field holds nothing else.
  const bool keeps_start = padding == Padding::after || padding == Padding::none;
  const bool keeps_end = padding == Padding::before || padding == Padding::none;
  const char* const text = batch.buffer.data();
  const Row* const rows = batch.rows.data();
  for (const std::uint32_t index : indexes) {
    const Row& row = rows[index];
    const char* data = text + row.begin + span.offset;
    std::uint64_t used = all;
    if (row.mapped || row.width < span.end()) [[unlikely]] {
      const std::string_view field = unpadded(batch.slice(row, span), padding);
      next = append(next, field.data(), to_u32(field.size()), index);
      continue;
    }
    used &= ~mask_of<Size>(data, ' ');
    const auto first = keeps_start ? 0U : std::countr_zero(used) & 63U;
    const auto end =
        keeps_end ? span.width * static_cast<unsigned>(used != 0) : 64U - std::countl_zero(used);
    next = append(next, data + first, end - first, index);
  }
  return next;
}

}  // namespace

Cell* cut_spans(const Batch& batch, std::span<const std::uint32_t> rows, spec::Span span,
                Padding padding, Cell* next) {
  if (span.width <= 16) return cut_narrow<16>(batch, rows, span, padding, next);
  if (span.width <= 64) return cut_narrow<64>(batch, rows, span, padding, next);
  for (const std::uint32_t row : rows) {
    const std::string_view field = unpadded(batch.slice(batch.rows[row], span), padding);
    next = append(next, field.data(), to_u32(field.size()), row);
  }
  return next;
}

Cell* cut_fields(const Batch& batch, std::span<const std::uint32_t> indexes, std::uint32_t field,
                 Cell* next) {
  const int quote = batch.quote ? to_byte(*batch.quote) : -1;
  const char* const text = batch.buffer.data();
  const Row* const rows = batch.rows.data();
  const std::uint32_t* const bounds = batch.bounds.data() + field;
  for (const std::uint32_t index : indexes) {
    const std::uint32_t* bound = bounds + rows[index].first_bound;
    const std::uint32_t begin = bound[0] + 1;
    const auto quoted = static_cast<std::uint32_t>(to_byte(text[begin]) == quote);
    next = append(next, text + begin + quoted, bound[1] - begin - 2 * quoted, index);
  }
  return next;
}

}  // namespace flatproof::read::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatproof::read {

HWY_EXPORT(cut_spans);
HWY_EXPORT(cut_fields);

std::size_t cut_field(const Batch& batch, std::span<const std::uint32_t> rows, std::uint32_t index,
                      Cell* cells) {
  return HWY_DYNAMIC_DISPATCH(cut_fields)(batch, rows, index, cells) - cells;
}

std::size_t cut_span(const Batch& batch, std::span<const std::uint32_t> rows, spec::Span span,
                     spec::Padding padding, Cell* cells) {
  return HWY_DYNAMIC_DISPATCH(cut_spans)(batch, rows, span, padding, cells) - cells;
}

}  // namespace flatproof::read
#endif

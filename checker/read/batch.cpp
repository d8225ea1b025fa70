#include "read/batch.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace flatproof::read {
namespace {

/// Where rewritten fields go next: in the place of the last padding, unless that is the text's own.
std::size_t free_room(const Batch& batch) {
  return std::max(batch.buffer.size() - kPadding, kPadding + batch.text_size + kPadding);
}

/// For short pieces, of which there are many. It reads and writes up to sixteen bytes too many.
void copy_roughly(const char* from, std::size_t size, char* to) {
  constexpr std::size_t kStep = 16;
  std::memcpy(to, from, kStep);
  for (std::size_t done = kStep; done < size; done += kStep)
    std::memcpy(to + done, from + done, kStep);
}

}  // namespace

std::span<char> Batch::resize_text(std::size_t size) {
  text_size = to_u32(size);
  buffer.resize(kPadding + size + kPadding);
  std::fill_n(buffer.begin(), kPadding, '\0');
  std::fill_n(buffer.rbegin(), kPadding, '\0');
  return {&buffer[kPadding], size};
}

std::vector<std::string_view> Batch::fields(const Row& row) const {
  std::vector<std::string_view> all(row.width);
  for (std::uint32_t i = 0; i < row.width; ++i) all[i] = field(row, i);
  return all;
}

void Batch::rewrite(Row& row, std::span<const std::string_view> fields) {
  std::size_t at = free_room(*this);
  std::size_t room = kPadding;
  for (const std::string_view field : fields) room += field.size() + 3;
  buffer.resize(at + room);

  row.first_bound = to_u32(bounds.size());
  row.width = to_u32(fields.size());
  bounds.push_back(to_u32(at - 1));
  for (const std::string_view field : fields) {
    const bool wrapped = !field.empty() && field[0] == quote;
    if (wrapped) buffer[at++] = field[0];
    at += field.copy(&buffer[at], field.size());
    if (wrapped) buffer[at++] = field[0];
    bounds.push_back(to_u32(at));
    buffer[at++] = '\0';
  }
  buffer.resize(at + kPadding);
}

void Batch::rewrite_without(Row& row, std::span<const std::uint32_t> dropped) {
  const std::uint32_t start = to_u32(free_room(*this));
  buffer.resize(start + row.size - dropped.size() + 1 + kPadding);
  const char* const text = buffer.data();
  char* to = &buffer[start];
  std::uint32_t from = row.begin;
  for (const std::uint32_t at : dropped) {
    copy_roughly(text + from, at - from, to);
    to += at - from;
    from = at + 1;
  }
  copy_roughly(text + from, row.begin + row.size + 1 - from, to);

  const std::uint32_t written = std::exchange(row.first_bound, to_u32(bounds.size()));
  bounds.resize(bounds.size() + row.width + 1);
  for (std::uint32_t i = 0, passed = 0; i <= row.width; ++i) {
    const std::uint32_t bound = bounds[written + i];
    while (passed < dropped.size() && dropped[passed] < bound) ++passed;
    bounds[row.first_bound + i] = start + (bound - row.begin) - passed;
  }
}

void Batch::assign_row(const Batch& other, const Row& row, bool delimited) {
  other.text(row).copy(resize_text(row.size).data(), row.size);
  quote = other.quote;
  first_line = other.line(row);
  owned = 1;
  bounds.clear();
  rows.assign(1, {kPadding, row.size, 0, row.width, 0, row.damage, row.mapped, row.spans_lines});
  if (delimited) {
    rewrite(rows[0], other.fields(row));
  } else if (row.mapped) {
    for (std::uint32_t i = 0; i <= row.width; ++i) {
      bounds.push_back(other.bounds[row.first_bound + i] - row.begin + rows[0].begin);
    }
  }
}

std::string_view unpadded(std::string_view text, spec::Padding padding) {
  using spec::Padding;
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return text.substr(0, 0);
  if (padding == Padding::after || padding == Padding::both) {
    text = text.substr(0, text.find_last_not_of(' ') + 1);
  }
  return padding == Padding::before || padding == Padding::both ? text.substr(first) : text;
}

}  // namespace flatproof::read

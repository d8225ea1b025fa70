#include "value/code_map.hpp"

#include <algorithm>

#include <absl/strings/str_split.h>

#include "value/text.hpp"

namespace flatproof {

Key CodeMap::key_of(std::span<const std::string_view> parts, std::string& room) const {
  if (std::ranges::all_of(parts, is_blank)) return Key(std::string_view());
  if (parts.size() == 1 && !how_.any()) return Key(parts[0]);
  room.clear();
  for (const std::string_view& part : parts) {
    if (&part != parts.data()) room += kKeySeparator;
    if (!is_blank(part)) append_normalised(room, part, how_);
  }
  return Key(room);
}

std::uint32_t CodeMap::insert(const Key& key, std::span<const std::string_view> values) {
  const std::uint32_t known = size();
  const std::uint32_t entry = keys_.insert(key, key.hash());
  if (entry < known) return entry;
  bytes_ += key.text().size();
  for (const std::string_view value : values) {
    values_.push_back(value);
    bytes_ += value.size();
  }
  return entry;
}

void CodeMap::prefetch_values(std::span<const std::uint32_t> entries) const {
  for (const std::uint32_t entry : entries)
    values_.prefetch_place(std::min(entry, size()) * width_);
  for (const std::uint32_t entry : entries) values_.prefetch_text(std::min(entry, size()) * width_);
}

Names CodeMap::key_parts(std::uint32_t entry) const {
  return absl::StrSplit(std::string(key(entry).text()), kKeySeparator[0]);
}

std::uint64_t CodeMap::digest() const {
  std::call_once(digested_, [&] {
    for (std::uint32_t entry = 0; entry < size(); ++entry) {
      std::string row(key(entry).text());
      for (std::size_t column = 0; column < width_; ++column)
        row.append("\xFF").append(value(entry, column));
      digest_ += std::hash<std::string>()(row);
    }
  });
  return digest_;
}

Names CodeMap::all_keys() const {
  Names keys(size());
  for (std::uint32_t entry = 0; entry < size(); ++entry) keys[entry] = key(entry).text();
  return keys;
}

}  // namespace flatproof

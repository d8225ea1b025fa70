#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace flatproof {

static_assert(std::endian::native == std::endian::little, "the word-at-a-time code assumes it");

/// Readable bytes on each side of a batch's text, so that loops may load whole words and vectors.
inline constexpr std::size_t kPadding = 64;

/// A filled field of one row. It views a batch's text, so `kPadding` bytes around it can be read.
struct Cell {
  const char* data;
  std::uint32_t size;
  std::uint32_t row;  // index into the batch's rows

  [[nodiscard]] std::string_view text() const { return {data, size}; }
};

[[nodiscard]] constexpr std::uint8_t to_byte(char c) { return static_cast<std::uint8_t>(c); }

[[nodiscard]] constexpr std::uint32_t to_u32(std::size_t size) {
  return static_cast<std::uint32_t>(size);
}

[[nodiscard]] inline std::uint64_t load_word(const void* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

[[nodiscard]] constexpr std::uint64_t each_byte(std::uint8_t value) {
  return 0x0101010101010101ULL * value;
}

/// Sixteen bytes as two words, in memory order.
struct WordPair {
  std::uint64_t front;
  std::uint64_t back;
};

/// A mask over the first `count` of sixteen bytes, by table so that no branch depends on a size.
[[nodiscard]] inline WordPair first_bytes(std::size_t count) {
  static constexpr std::array<std::uint64_t, 4> kWindow{~0ULL, ~0ULL, 0, 0};
  const char* start = reinterpret_cast<const char*>(kWindow.data()) + 16 - count;
  return {load_word(start), load_word(start + 8)};
}

template <typename T>
struct UninitialisedAllocator : std::allocator<T> {
  template <typename U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
};

/// A vector whose `resize` writes nothing: hot loops size it for the worst case, fill it, shrink
/// it.
template <typename T>
using RawVector = std::vector<T, UninitialisedAllocator<T>>;

}  // namespace flatproof

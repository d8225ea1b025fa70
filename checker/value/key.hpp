#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "value/bytes.hpp"

namespace flatproof {

/// Follows each part of a key of several columns. No text has this byte.
inline constexpr std::string_view kKeySeparator = "\xFE";

/// Text in sixteen bytes, for hashing and comparing without a loop. Up to fifteen bytes are held in
/// place; a longer key only views its text, which must outlive it.
class Key {
 public:
  static constexpr std::size_t kHeldSize = 15;

  Key() = default;

  explicit Key(const Cell& cell) {
    if (cell.size > kHeldSize) [[unlikely]] {
      view(cell.text());
      return;
    }
    const WordPair mask = first_bytes(cell.size);
    words_ = {load_word(cell.data) & mask.front,
              (load_word(cell.data + 8) & mask.back) | (std::uint64_t{cell.size} << 56U)};
  }

  explicit Key(std::string_view text) {
    if (text.size() > kHeldSize) {
      view(text);
      return;
    }
    // In registers: words that are stored a byte at a time stall the load that hashes them.
    words_ = {0, std::uint64_t{text.size()} << 56U};
    if (text.size() < 8) {
      for (std::size_t i = 0; i < text.size(); ++i)
        words_.front |= std::uint64_t{to_byte(text[i])} << (8 * i);
      return;
    }
    words_.front = load_word(text.data());
    words_.back |= load_word(&text[text.size() - 8]) >> 8U >> (8 * (kHeldSize - text.size()));
  }

  [[nodiscard]] bool empty() const { return words_.back == 0; }
  [[nodiscard]] bool is_view() const { return words_.back >= kViewMark; }

  [[nodiscard]] std::string_view text() const {
    if (is_view()) return {std::bit_cast<const char*>(words_.front), words_.back - kViewMark};
    return {reinterpret_cast<const char*>(&words_), words_.back >> 56U};
  }

  [[nodiscard]] std::uint64_t hash() const {
    if (is_view()) [[unlikely]] {
      return hash_of_view();
    }
    return mix(mix(words_.front ^ kSeed) ^ words_.back);
  }

  bool operator==(const Key& other) const {
    if (is_view()) [[unlikely]] {
      return text() == other.text();
    }
    return ((words_.front ^ other.words_.front) | (words_.back ^ other.words_.back)) == 0;
  }

  struct Hash {
    std::size_t operator()(const Key& key) const { return key.hash(); }
  };

 private:
  static constexpr std::uint64_t kViewMark = 0xFFULL << 56U;
  static constexpr std::uint64_t kSeed = 0x243F6A8885A308D3ULL;

  /// Folds a 128-bit product, so that every bit of the input reaches every bit of the result.
  static std::uint64_t mix(std::uint64_t word) {
    const auto product = static_cast<__uint128_t>(word) * 0x9E3779B97F4A7C15ULL;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }

  [[nodiscard]] std::uint64_t hash_of_view() const {
    const std::string_view bytes = text();
    std::uint64_t state = kSeed + bytes.size();
    for (std::size_t at = 0; at + 8 < bytes.size(); at += 8) {
      state = mix(state ^ load_word(&bytes[at]));
    }
    return mix(mix(state ^ load_word(&bytes[bytes.size() - 8])));
  }

  void view(std::string_view text) {
    words_ = {std::bit_cast<std::uint64_t>(text.data()), kViewMark + text.size()};
  }

  WordPair words_;
};

}  // namespace flatproof

#pragma once

#include <span>

#include "value/normalise.hpp"
#include "value/text_list.hpp"

namespace flatproof {

/// Keys of one or more parts, each with a row of values. Entries are numbered as they were added.
class CodeMap {
 public:
  static constexpr std::uint32_t kAbsent = KeyTable::kAbsent;

  CodeMap(std::size_t width, Normalising how) : width_(width), how_(how) {}
  CodeMap(const CodeMap&) = delete;
  CodeMap& operator=(const CodeMap&) = delete;
  ~CodeMap() = default;

  /// The parts as one key, in normal form; empty if all are blank. It views a part, or `room`.
  [[nodiscard]] Key key_of(std::span<const std::string_view> parts, std::string& room) const;

  void prefetch(const Key& key) const { keys_.prefetch(key.hash()); }
  void prefetch_key(const Key& key) const { keys_.prefetch_key(key.hash()); }
  void prefetch_values(std::span<const std::uint32_t> entries) const;
  [[nodiscard]] std::uint32_t find(const Key& key) const { return keys_.find(key, key.hash()); }
  /// The key's entry. A key that is there already keeps its values.
  std::uint32_t insert(const Key& key, std::span<const std::string_view> values);

  /// Makes room for so many times the values that it has, since growing would touch memory twice.
  void reserve(double times) { values_.reserve(times); }

  [[nodiscard]] std::uint32_t size() const { return keys_.size(); }
  [[nodiscard]] Normalising normalising() const { return how_; }
  /// Of all its keys and values.
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] const Key& key(std::uint32_t entry) const { return keys_.key(entry); }
  [[nodiscard]] Names key_parts(std::uint32_t entry) const;
  [[nodiscard]] std::string_view value(std::uint32_t entry, std::size_t column) const {
    return values_[entry * width_ + column];
  }
  /// The same for maps of the same entries, in any order.
  [[nodiscard]] std::uint64_t digest() const;

  [[nodiscard]] const NearMisses& near_misses() const { return near_misses_; }

 private:
  [[nodiscard]] Names all_keys() const;

  std::size_t width_;
  Normalising how_;
  KeyTable keys_;
  TextList values_;
  std::uint64_t bytes_ = 0;
  NearMisses near_misses_{[this] { return all_keys(); }};
  mutable std::once_flag digested_;
  mutable std::uint64_t digest_ = 0;
};

}  // namespace flatproof

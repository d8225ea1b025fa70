#pragma once

#include <cstdint>
#include <memory_resource>

#include "value/block_array.hpp"
#include "value/key.hpp"

namespace flatproof {

/// Numbers distinct keys from 0, in the order in which they come.
///
/// Abseil's tables hold the keys in their slots and keep the old table while they grow, which
/// comes to over 64 bytes a key. Here keys lie in one dense array, and a slot is four bytes: the
/// key's number, and in the bits that leaves, enough of its hash to pass over nearly all others.
class KeyTable {
 public:
  static constexpr std::uint32_t kAbsent = ~0U;

  /// How far ahead of its lookups a loop should call `prefetch`.
  static constexpr std::size_t kPrefetchDistance = 40;

  KeyTable() { rebuild(kFirstBits); }

  [[nodiscard]] std::uint32_t size() const { return to_u32(keys_.size()); }
  [[nodiscard]] const Key& key(std::uint32_t id) const { return keys_[id]; }

  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  /// Once the slot has come, starts on the key that it most likely leads to.
  void prefetch_key(std::uint64_t hash) const {
    if (const std::uint32_t slot = slots_[home(hash)]; slot != 0)
      __builtin_prefetch(&keys_[(slot & mask_) - 1]);
  }

  [[nodiscard]] std::uint32_t find(const Key& key, std::uint64_t hash) const {
    return (slot_for(key, hash) & mask_) - 1;
  }

  /// The key's number. It is new if that is the size before the call.
  std::uint32_t insert(const Key& key, std::uint64_t hash) {
    std::uint32_t& slot = slot_for(key, hash);
    if (slot != 0) return (slot & mask_) - 1;
    const std::uint32_t id = size();
    slot = tag(hash) | (id + 1);
    keys_.append() = key.is_view() ? own(key) : key;
    if (id == limit_) grow();
    return id;
  }

 private:
  static constexpr unsigned kFirstBits = 11;

  [[nodiscard]] std::uint32_t home(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash >> 32U) & mask_;
  }
  [[nodiscard]] std::uint32_t tag(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash) & ~mask_;
  }

  [[nodiscard]] std::uint32_t& slot_for(const Key& key, std::uint64_t hash) const {
    for (std::uint32_t at = home(hash);; at = (at + 1) & mask_) {
      std::uint32_t& slot = slots_[at];
      if (slot == 0 || ((slot & ~mask_) == tag(hash) && keys_[(slot & mask_) - 1] == key))
        return slot;
    }
  }

  Key own(const Key& key);
  void grow();
  void rebuild(unsigned bits);

  BlockArray<Key> keys_;
  std::pmr::monotonic_buffer_resource long_keys_;
  Pages pages_;
  std::uint32_t* slots_ = nullptr;
  std::uint32_t mask_ = 0;
  std::uint32_t limit_ = 0;
};

}  // namespace flatproof

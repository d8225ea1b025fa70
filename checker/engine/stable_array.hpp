#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace flatproof::engine {

/// Zeroed memory straight from the system, in huge pages when it is large. With ordinary pages, a
/// table of millions of keys spends more time in page faults and TLB misses than in lookups.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes, bool huge);
  ~Pages();
  Pages(Pages&& other) noexcept { swap(other); }
  Pages& operator=(Pages&& other) noexcept {
    swap(other);
    return *this;
  }

  template <typename T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  void swap(Pages& other) noexcept;

  void* mapping_ = nullptr;
  std::size_t mapped_ = 0;
  void* start_ = nullptr;
};

inline constexpr std::size_t kHugePage = 2U << 20U;

/// An array that grows without copying, and so never needs twice its size. New items are zeros.
template <typename T>
class StableArray {
  static_assert(std::is_trivially_copyable_v<T> && kHugePage % sizeof(T) == 0);
  static constexpr std::size_t kPerBlock = kHugePage / sizeof(T);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  T& operator[](std::size_t index) const {
    return blocks_[index / kPerBlock].template as<T>()[index % kPerBlock];
  }

  T& append() {
    // The first block has small pages, so that a small file touches little memory.
    if (size_ % kPerBlock == 0) blocks_.emplace_back(kHugePage, size_ > 0);
    return (*this)[size_++];
  }

 private:
  std::vector<Pages> blocks_;
  std::size_t size_ = 0;
};

}  // namespace flatproof::engine

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace flatproof::engine {

/// Zeroed memory straight from the system.
class Pages {
 public:
  /// Memory that is used at random gets huge pages, or lookups would be mostly TLB misses. The rest
  /// does not: a virtual machine hands its free huge pages back to its host, and they are slow to
  /// get.
  enum class Use : std::uint8_t { in_order, at_random };

  Pages() = default;
  Pages(std::size_t bytes, Use use);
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

/// An array that grows a block at a time, and so never needs twice its size. New items are zeros.
template <typename T>
class BlockArray {
  static_assert(std::is_trivially_copyable_v<T> && kHugePage % sizeof(T) == 0);
  static constexpr std::size_t kPerBlock = kHugePage / sizeof(T);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }

  T& operator[](std::size_t index) const {
    return blocks_[index / kPerBlock].template as<T>()[index % kPerBlock];
  }

  T& append() {
    if (size_ == room_) grow();
    return (*this)[size_++];
  }

 private:
  static constexpr std::size_t kFirstBytes = 64U << 10U;

  /// A small file should touch little memory, so the first block starts small.
  void grow() {
    const bool is_first = blocks_.empty();
    Pages block(is_first ? kFirstBytes : kHugePage, Pages::Use::in_order);
    if (!is_first && size_ < kPerBlock) {
      std::copy_n(blocks_[0].template as<T>(), size_, block.as<T>());
      blocks_.clear();
    }
    blocks_.push_back(std::move(block));
    room_ = is_first ? kFirstBytes / sizeof(T) : blocks_.size() * kPerBlock;
  }

  std::vector<Pages> blocks_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

}  // namespace flatproof::engine

#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace flatproof {

/// Zeroed memory. A large piece is mapped in one call, not a fault a page.
/// Huge pages were slower: a virtual machine hands its free ones back to its host, and getting
/// them again doubled the time of a file with eight million keys.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);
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

  void* start_ = nullptr;
  std::size_t size_ = 0;
};

inline constexpr std::size_t kBlockBytes = 1U << 20U;

/// An array that grows a block at a time, and so never needs twice its size. New items are zeros.
template <typename T>
class BlockArray {
  static_assert(std::is_trivially_copyable_v<T> && kBlockBytes % sizeof(T) == 0);
  static constexpr std::size_t kPerBlock = kBlockBytes / sizeof(T);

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
    Pages block(is_first ? kFirstBytes : kBlockBytes);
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

}  // namespace flatproof

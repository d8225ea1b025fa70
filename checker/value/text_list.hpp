#pragma once

#include <algorithm>
#include <limits>
#include <string_view>
#include <vector>

#include "value/bytes.hpp"
#include "value/error.hpp"

namespace flatproof {

/// Many texts in one buffer. As in a batch, `kPadding` bytes around each can be read.
class TextList {
 public:
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }

  /// Valid until the list changes.
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return {&bytes_[starts_[index]], starts_[index + 1] - starts_[index]};
  }

  /// Finding a text in a long list takes two loads from memory, and each can be started early.
  void prefetch_place(std::size_t index) const { __builtin_prefetch(&starts_[index]); }
  void prefetch_text(std::size_t index) const {
    __builtin_prefetch(&bytes_[starts_[index]]);
    __builtin_prefetch(&bytes_[starts_[index] + 32]);
  }

  void push_back(std::string_view text) {
    const std::size_t end = starts_.back() + text.size();
    if (end + kPadding > bytes_.size()) grow(end + kPadding);
    text.copy(&bytes_[starts_.back()], text.size());
    starts_.push_back(to_u32(end));
  }

  /// For so many times what it holds, and a little more.
  void reserve(double times) {
    const auto room = [&](std::size_t now) {
      return static_cast<std::size_t>(std::min(static_cast<double>(now) * times * 1.25, 1e9));
    };
    bytes_.reserve(room(starts_.back()));
    starts_.reserve(room(starts_.size()));
  }

  void clear() { starts_.resize(1); }

 private:
  void grow(std::size_t least) {
    if (least > std::numeric_limits<std::uint32_t>::max())
      throw Error("it holds over 4 GiB of text");
    bytes_.resize(least + std::min<std::size_t>(least, 16U << 10U));
  }

  std::vector<char> bytes_ = std::vector<char>(2 * kPadding);
  std::vector<std::uint32_t> starts_{kPadding};
};

}  // namespace flatproof

#pragma once

#include <cstdint>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "value/block_array.hpp"

namespace flatproof::engine {

/// Rising line numbers, one for each key, in little over two bytes each: fresh memory is the
/// dearest part of keeping keys.
class LineList {
 public:
  [[nodiscard]] std::size_t size() const { return offsets_.size(); }

  void push_back(std::uint64_t line) {
    if (size() % kPerBase == 0) bases_.push_back(line);
    const std::uint64_t offset = std::min<std::uint64_t>(line - bases_.back(), kFar);
    if (offset == kFar) far_.emplace(size(), line);
    offsets_.append() = static_cast<std::uint16_t>(offset);
  }

  std::uint64_t operator[](std::size_t index) const {
    return offsets_[index] == kFar ? far_.at(index) : bases_[index / kPerBase] + offsets_[index];
  }

 private:
  static constexpr std::size_t kPerBase = 64;
  static constexpr std::uint16_t kFar = 0xFFFF;

  std::vector<std::uint64_t> bases_;
  BlockArray<std::uint16_t> offsets_;
  absl::flat_hash_map<std::size_t, std::uint64_t> far_;
};

}  // namespace flatproof::engine

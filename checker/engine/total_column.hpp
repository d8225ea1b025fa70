#pragma once

#include <cstdint>
#include <deque>

#include "value/block_array.hpp"
#include "value/decimal.hpp"

namespace flatproof::engine {

/// A running total for each record, in eight bytes: 56 bits of units and 8 of scale. The rare one
/// that does not fit, or is not exact, is kept aside.
class TotalColumn {
 public:
  void append() { packed_.append(); }
  void prefetch(std::uint32_t record) const { __builtin_prefetch(&packed_[record]); }

  [[nodiscard]] Decimal get(std::uint32_t record) const {
    const std::int64_t packed = packed_[record];
    const auto scale = static_cast<int>(packed & 0xFF);
    return scale == kAside ? aside_[static_cast<std::size_t>(packed >> 8)]
                           : Decimal::of(packed >> 8, scale);
  }

  void add(std::uint32_t record, const Decimal& amount) {
    const Decimal sum = get(record) + amount;
    std::int64_t& packed = packed_[record];
    if ((packed & 0xFF) == kAside) {
      aside_[static_cast<std::size_t>(packed >> 8)] = sum;
    } else if (sum.exact() && sum.units < kLimit && sum.units > -kLimit) [[likely]] {
      packed = static_cast<std::int64_t>(sum.units) * 256 + sum.scale;
    } else if (sum.state == Decimal::State::unknown) {
      packed = kAside;
    } else {
      packed = static_cast<std::int64_t>(aside_.size()) * 256 + kAside;
      aside_.push_back(sum);
    }
  }

 private:
  static constexpr int kAside = 0xFF;
  static constexpr std::int64_t kLimit = std::int64_t{1} << 55U;

  BlockArray<std::int64_t> packed_;
  std::deque<Decimal> aside_{Decimal::unknown()};  // All share the first: it can never change.
};

}  // namespace flatproof::engine

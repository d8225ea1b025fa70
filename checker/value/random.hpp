#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace flatproof {

/// A seeded source of choices. The standard library's distributions and shuffle differ from one
/// implementation to the next, and a seed must give the same file on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// SplitMix64.
  std::uint64_t next() {
    std::uint64_t word = state_ += 0x9E3779B97F4A7C15ULL;
    word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    word = (word ^ (word >> 27U)) * 0x94D049BB133111EBULL;
    return word ^ (word >> 31U);
  }

  std::uint64_t below(std::uint64_t count) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(next()) * count >> 64U);
  }
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return least + below(most - least + 1);
  }
  bool one_in(std::uint64_t count) { return below(count) == 0; }

  template <typename Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t left = std::size(items); left > 1; --left)
      std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace flatproof

#include "value/key_table.hpp"

#include <array>
#include <bit>

#include "value/error.hpp"

namespace flatproof {

Key KeyTable::own(const Key& key) {
  const std::string_view text = key.text();
  char* const copy = static_cast<char*>(long_keys_.allocate(text.size(), 1));
  return Key(std::string_view(copy, text.copy(copy, text.size())));
}

void KeyTable::grow() {
  constexpr unsigned kBitsOfSmallTable = 23;  // 32 MiB, up to which room is cheaper than rebuilding
  constexpr unsigned kMostBits = 31;
  const auto bits = static_cast<unsigned>(std::popcount(mask_));
  if (bits == kMostBits) throw Error("a file can have at most a billion distinct keys");
  rebuild(bits + (bits < kBitsOfSmallTable ? 2 : 1));
}

void KeyTable::rebuild(unsigned bits) {
  const std::size_t bytes = sizeof(std::uint32_t) << bits;
  pages_ = Pages();
  pages_ = Pages(bytes);
  slots_ = pages_.as<std::uint32_t>();
  mask_ = (1U << bits) - 1;
  limit_ = mask_ / 2;

  std::array<std::uint64_t, 32> hashes{};
  for (std::size_t ahead = 0; ahead < size() + hashes.size(); ++ahead) {
    std::uint64_t& hash = hashes[ahead % hashes.size()];
    if (ahead >= hashes.size()) {
      std::uint32_t at = home(hash);
      while (slots_[at] != 0) at = (at + 1) & mask_;
      slots_[at] = tag(hash) | to_u32(ahead - hashes.size() + 1);
    }
    if (ahead < size()) prefetch(hash = keys_[ahead].hash());
  }
}

}  // namespace flatproof

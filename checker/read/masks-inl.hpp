// Highway compiles this once for each instruction set, hence the guard that toggles.
#if defined(FLATPROOF_READ_MASKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FLATPROOF_READ_MASKS_INL
#undef FLATPROOF_READ_MASKS_INL
#else
#define FLATPROOF_READ_MASKS_INL
#endif

#include <cstdint>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flatproof::read::HWY_NAMESPACE {

/// Bit `i` is set where `block[i]` is `wanted`, for `Size` bytes.
template <std::size_t Size = 64>
HWY_INLINE std::uint64_t mask_of(const char* block, char wanted) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<std::uint8_t, Size> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(block);
  const auto needle = hn::Set(tag, static_cast<std::uint8_t>(wanted));
  std::uint64_t mask = 0;
  for (std::size_t at = 0; at < Size; at += hn::Lanes(tag)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(hn::LoadU(tag, bytes + at), needle),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << at;
  }
  return mask;
}

}  // namespace flatproof::read::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Each block of 64 bytes becomes bit masks, as in simdjson. The parity of the quotes says which
// separators are inside a field, but only while every quote opens or closes one: in `5" pipe` it
// is wrong for the rest of the file. So the masks also prove that each quote stands next to a
// separator, a line end or its double, and the scan stops at the first byte where that fails.
#include "read/scan.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/scan.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again for each instruction set.
#include "read/masks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace flatproof::read::HWY_NAMESPACE {
namespace {

constexpr std::size_t kBlock = 64;
constexpr std::size_t kStretch = 16U << 10U;  // scanned at a time, so that it stays in the cache

/// Bit `i` becomes the parity of bits 0 to `i`.
HWY_INLINE std::uint64_t running_parity(std::uint64_t bits) {
  for (unsigned shift = 1; shift < kBlock; shift *= 2) bits ^= bits << shift;
  return bits;
}

/// What the quotes of one block mean for the next.
class Quotes {
 public:
  explicit Quotes(bool may_double) : may_double_(may_double ? ~0ULL : 0) {}

  /// Clears the marks that are inside quotes, and sets `doubles` to the second quote of each pair.
  /// Returns the bytes that make their row not simple.
  HWY_INLINE std::uint64_t apply(std::uint64_t quotes, std::uint64_t line_ends,
                                 std::uint64_t& marks, std::uint64_t& doubles) {
    if ((quotes | inside_ | after_closing_) == 0) {
      after_mark_ = marks >> 63U;
      return 0;
    }
    const std::uint64_t inside = running_parity(quotes) ^ inside_;
    marks &= ~inside;
    const std::uint64_t closing = quotes & ~inside;
    const std::uint64_t field_starts = (marks << 1U) | after_mark_;
    const std::uint64_t after_closing = (closing << 1U) | after_closing_;
    doubles = quotes & after_closing & may_double_;
    inside_ = 0 - (inside >> 63U);
    after_mark_ = marks >> 63U;
    after_closing_ = closing >> 63U;
    return (line_ends & inside) |
           (((quotes & inside & ~field_starts) | (after_closing & ~marks)) & ~doubles);
  }

 private:
  std::uint64_t may_double_;
  std::uint64_t inside_ = 0;
  std::uint64_t after_mark_ = 1;
  std::uint64_t after_closing_ = 0;
};

/// Calls `write(i, lowest bit)` for each set bit. It goes in steps of `Step` and writes rubbish
/// past the last, since a loop of the exact count would mispredict once a block.
template <int Step, typename Write>
HWY_INLINE int for_each_bit(std::uint64_t bits, Write write) {
  const int count = std::popcount(bits);
  int done = 0;
  do {
#pragma GCC unroll 16
    for (int i = 0; i < Step; ++i) {
      write(done + i, bits);
      bits &= bits - 1;
    }
    done += Step;
  } while (done < count);
  return count;
}

/// Writes `first` plus the index of each set bit, and perhaps rubbish after them.
template <int Usual>
HWY_INLINE int list_bits(std::uint64_t bits, std::uint32_t first, std::uint32_t* out) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr hn::CappedTag<std::uint32_t, 16> kTag;
  if constexpr (Usual > 4 && hn::MaxLanes(kTag) == 16 && HWY_ARCH_X86) {
    // Only AVX-512 packs lanes in one instruction.
    int count = 0;
    for (std::uint32_t lane = 0; lane < kBlock; lane += 16) {
      const std::uint64_t some = (bits >> lane) & 0xFFFFU;
      const auto indexes = hn::Add(hn::Iota(kTag, lane), hn::Set(kTag, first));
      hn::StoreU(hn::CompressBits(indexes, reinterpret_cast<const std::uint8_t*>(&some)), kTag,
                 out + count);
      count += std::popcount(some);
    }
    return count;
  }
  return for_each_bit<Usual>(
      bits, [&](int i, std::uint64_t rest) HWY_ATTR { out[i] = first + std::countr_zero(rest); });
}

struct Masks {
  std::uint64_t marks;  // separators and line ends
  std::uint64_t line_ends;
};

class Scanner {
 public:
  Scanner(Batch& batch, const spec::Framing& framing, RawVector<std::uint32_t>& doubles)
      : batch_(batch),
        doubles_(doubles),
        // A mark that the layout lacks is given as LF, and then masked out.
        separator_(framing.separator.empty() ? '\n' : framing.separator[0]),
        quote_(framing.quote.value_or('\n')),
        escape_(framing.escape.value_or('\n')),
        at_(kPadding + batch.framed),
        end_(kPadding + batch.text_size),
        row_bound_(to_u32(batch.bounds.size())),
        quotes_(!framing.escape) {
    batch_.bounds.push_back(to_u32(at_ - 1));
  }

  template <bool Delimited, bool Quoted>
  void run() {
    const std::size_t first_row = batch_.rows.size();
    doubles_.clear();
    for (bool simple = true; simple && at_ < end_;) {
      const std::uint32_t start = to_u32(at_);
      simple = find_marks<Delimited, Quoted>();
      list_marks<Delimited>(start);
      add_rows<Delimited>();
    }
    drop_doubles(std::span(batch_.rows).subspan(first_row));
  }

 private:
  /// Returns false if it met a row that is not simple.
  template <bool Delimited, bool Quoted>
  bool find_marks() {
    const char* const text = batch_.buffer.data();
    const std::size_t stop = std::min(at_ + kStretch, end_);
    const char separator = separator_;
    const char quote = quote_;
    const char escape = escape_;
    Quotes quotes = quotes_;
    std::uint64_t odd = 0;
    std::size_t at = at_;
    Masks* next = masks_.data();
    for (; at < stop && odd == 0; at += kBlock) {
      const std::uint64_t feeds = mask_of(text + at, '\n');
      const std::uint64_t line_ends = feeds | mask_of(text + at, '\r');
      std::uint64_t marks = line_ends;
      if constexpr (Delimited) marks |= mask_of(text + at, separator);
      if constexpr (Quoted) {
        std::uint64_t doubles = 0;
        odd = quotes.apply(mask_of(text + at, quote) & ~feeds, line_ends, marks, doubles) |
              (mask_of(text + at, escape) & ~feeds);
        marks &= (odd - 1) & ~odd;
        if (doubles != 0) [[unlikely]] {
          list_doubles(doubles, to_u32(at));
        }
      }
      *next++ = {marks, line_ends & marks};
    }
    at_ = at;
    quotes_ = quotes;
    return odd == 0;
  }

  HWY_INLINE void list_doubles(std::uint64_t doubles, std::uint32_t at) {
    const std::size_t count = doubles_.size();
    doubles_.resize(count + 2 * kBlock);
    doubles_.resize(count + list_bits<12>(doubles, at, &doubles_[count]));
  }

  void drop_doubles(std::span<Row> rows) {
    std::span<const std::uint32_t> left = doubles_;
    for (auto row = rows.begin(); row != rows.end() && !left.empty(); ++row) {
      std::size_t count = 0;
      while (count < left.size() && left[count] < row->begin + row->size) ++count;
      if (count > 0) batch_.rewrite_without(*row, left.first(count));
      left = left.subspan(count);
    }
  }

  /// A pass of its own: in one with the masks, each store waits for the parity of the quotes.
  template <bool Delimited>
  void list_marks(std::uint32_t at) {
    std::size_t bound_count = batch_.bounds.size();
    batch_.bounds.resize(bound_count + kStretch + kBlock);
    std::uint32_t* const bounds = batch_.bounds.data();
    std::uint32_t* const row_ends = row_ends_.data();
    std::size_t row_count = 0;
    for (const Masks masks : std::span(masks_).first((at_ - at) / kBlock)) {
      row_count += for_each_bit<2>(masks.line_ends, [&](int i, std::uint64_t bits) HWY_ATTR {
        row_ends[row_count + i] =
            to_u32(bound_count + std::popcount(masks.marks & (bits - 1) & ~bits));
      });
      bound_count += list_bits<Delimited ? 12 : 2>(masks.marks, at, bounds + bound_count);
      at += kBlock;
    }
    row_count_ = row_count;
    batch_.bounds.resize(bound_count);
  }

  template <bool Delimited>
  void add_rows() {
    const std::uint32_t* const bounds = batch_.bounds.data();
    const char* const text = batch_.buffer.data();
    std::size_t count = batch_.rows.size();
    batch_.rows.resize(count + row_count_);
    Row* const rows = batch_.rows.data();
    std::uint32_t first = row_bound_;
    std::uint32_t line = batch_.lines;
    for (const std::uint32_t last : std::span(row_ends_).first(row_count_)) {
      const std::uint32_t begin = bounds[first] + 1;
      const std::uint32_t end = bounds[last];
      if (end + 1 == end_ && text[end] == '\r') break;  // It may be half of a CRLF.
      const bool is_second_half = begin == end && text[end] == '\n' && text[end - 1] == '\r';
      if (!is_second_half) {
        const std::uint32_t width = Delimited ? last - first : end - begin;
        rows[count++] = {begin, end - begin, first, width, line++, Damage::none, false, false};
      }
      first = last;
    }
    row_bound_ = first;
    batch_.rows.resize(count);
    batch_.lines = line;
    batch_.framed = to_u32(bounds[first] + 1 - kPadding);
  }

  Batch& batch_;
  RawVector<std::uint32_t>& doubles_;  // where each doubled quote's second half is
  char separator_;
  char quote_;
  char escape_;
  std::size_t at_;
  std::size_t end_;
  std::uint32_t row_bound_;  // the bound before the row in hand
  Quotes quotes_;
  std::array<Masks, kStretch / kBlock> masks_;
  std::array<std::uint32_t, kStretch + kBlock> row_ends_;  // the bound that ends each row
  std::size_t row_count_ = 0;
};

void scan(Batch& batch, const spec::Framing& framing) {
  thread_local RawVector<std::uint32_t> doubles;
  Scanner scanner(batch, framing, doubles);
  if (framing.separator.empty()) {
    scanner.run<false, false>();
  } else if (framing.quote || framing.escape) {
    scanner.run<true, true>();
  } else {
    scanner.run<true, false>();
  }
}

}  // namespace
}  // namespace flatproof::read::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flatproof::read {

HWY_EXPORT(scan);

bool can_scan(const spec::Framing& framing) {
  return framing.line_end == spec::LineEnd::usual && framing.separator.size() <= 1 &&
         !framing.trims && framing.row_end_mark.empty() && framing.continuation.empty() &&
         framing.row_starts.empty();
}

void scan_rows(Batch& batch, const spec::Framing& framing) {
  HWY_DYNAMIC_DISPATCH(scan)(batch, framing);
}

}  // namespace flatproof::read
#endif

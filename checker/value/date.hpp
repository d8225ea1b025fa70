#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/bytes.hpp"

namespace flatproof {

inline constexpr std::int64_t kSecondsPerDay = 86'400;
inline constexpr std::string_view kMonthNames = "jan feb mar apr may jun jul aug sep oct nov dec";

/// Seconds from the start of 1970-01-01.
using Moment = std::int64_t;
inline constexpr Moment kNoMoment = INT64_MIN;

/// A spelling of dates or times, such as `YYYY-MM-DD`, `0YYDDD` or `DD/MM/YYYY HH:MM`.
class DateFormat {
 public:
  /// Throws `Error` if the pattern has letters that mean nothing.
  explicit DateFormat(std::string_view pattern = "YYYY-MM-DD");

  [[nodiscard]] const std::string& pattern() const { return pattern_; }
  [[nodiscard]] bool has_time() const;
  [[nodiscard]] bool is_in_utc() const { return pattern_.ends_with('Z'); }

  /// Nothing unless `text` has exactly this spelling and is a real Gregorian date and time.
  [[nodiscard]] std::optional<Moment> parse(std::string_view text) const;

  /// The same, quicker, with `kNoMoment` for nothing: an optional would go through memory.
  [[nodiscard]] Moment parse_cell(const Cell& cell) const;

  /// Whether `text` has this spelling, be it a real date or not.
  [[nodiscard]] bool spells(std::string_view text) const;

  /// True for nearly every valid cell, with no branch on the data. False means: ask `parse`.
  [[nodiscard]] bool surely_accepts(const Cell& cell) const {
    if (cell.size != shape_.size) return false;
    const std::uint64_t front = (load_word(cell.data) ^ shape_.zero.front) & shape_.used.front;
    const std::uint64_t back = (load_word(cell.data + 8) ^ shape_.zero.back) & shape_.used.back;
    const std::uint64_t strays =
        (front + shape_.headroom.front) | front | (back + shape_.headroom.back) | back;
    static constexpr std::array<std::uint8_t, 256> kDays{0,  31, 28, 31, 30, 31, 30,
                                                         31, 31, 30, 31, 30, 31};
    return (strays & each_byte(0x80)) == 0 &&
           two_digits(cell, shape_.day_at) - 1 < kDays[two_digits(cell, shape_.month_at)] &&
           (shape_.century_at == kNoCentury || two_digits(cell, shape_.century_at) != 0);
  }

  enum class Unit : std::uint8_t {
    literal,
    year,
    short_year,
    month,
    month_name,
    day,
    day_of_year,
    hour,
    minute,
    second,
    fraction
  };
  struct Part {
    Unit unit;
    std::uint8_t least;  // characters
    std::uint8_t most;
    char literal = '\0';
  };

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  /// A moment in this spelling. What the format has no place for is left out.
  [[nodiscard]] std::string spell(Moment moment) const;

 private:
  static constexpr std::uint32_t kNoCentury = ~0U;

  /// A plain date of at most 16 bytes, as masks. A byte is right if, less `zero` and plus
  /// `headroom`, its top bit stays clear.
  struct Shape {
    std::uint32_t size = 0;  // no cell is empty, so 0 turns the quick test off
    std::uint32_t century_at = kNoCentury;
    std::uint32_t month_at = 0;
    std::uint32_t day_at = 0;
    WordPair used{};
    WordPair zero{};
    WordPair headroom{};
  };

  [[nodiscard]] static unsigned two_digits(const Cell& cell, std::uint32_t at) {
    return (to_byte(cell.data[at]) & 15U) * 10 + (to_byte(cell.data[at + 1]) & 15U);
  }

  [[nodiscard]] static Shape shape_of(const std::vector<Part>& parts);

  std::string pattern_;
  std::vector<Part> parts_;
  Shape shape_;
};

/// ISO 8601's extended form: `2025-01-31T09:30`, then optional seconds, fraction and zone.
[[nodiscard]] std::optional<Moment> parse_iso_datetime(std::string_view text);

/// Where the zone of such a time starts; `npos` if it has none.
[[nodiscard]] std::size_t zone_start(std::string_view datetime);

struct CalendarDay {
  int year;
  unsigned month;
  unsigned day;
  unsigned day_of_year;
  unsigned second_of_day;
};
[[nodiscard]] CalendarDay calendar_day(Moment moment);

/// `2025-01-31`, or `2025-01-31T09:30:00` unless it is midnight.
[[nodiscard]] std::string to_iso(Moment moment);

}  // namespace flatproof

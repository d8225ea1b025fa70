#include <algorithm>
#include <set>

#include "infer/cuts.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

bool is_free(const Grid& grid, const Cuts& cuts, Span span) {
  return span.end() <= grid.width() && cuts[span.offset] != Cuts::Mark::joined &&
         cuts.after(span.offset).width >= span.width && cuts[span.end()] != Cuts::Mark::joined;
}

/// Eight digits are seldom a date by chance, but six often are, and need more to show for it.
bool holds_dates(const Grid& grid, const Cuts& cuts, Span span, const DateFormat& format) {
  std::set<Moment> moments;
  std::set<unsigned> months;
  int earliest = 9999;
  for (const std::string& row : grid.rows()) {
    const std::string_view text = std::string_view(row).substr(span.offset, span.width);
    if (is_blank(text) || text.find_first_not_of('0') == std::string_view::npos) continue;
    const std::optional<Moment> moment = parse_likely_date(text, format);
    // The year may be a short one, and the start of the next field.
    if (!moment || (calendar_day(*moment).year > 2100 && calendar_day(*moment).year < 9999))
      return false;
    moments.insert(*moment);
    months.insert(calendar_day(*moment).month);
    earliest = std::min(earliest, calendar_day(*moment).year);
  }
  if (moments.empty()) return false;
  if (!is_only_digits(format)) return true;
  if (span.width >= 8) return moments.size() > 2 || earliest >= 1990;
  const bool stands_alone = (cuts.is_cut(span.offset) || !grid[span.offset - 1].is_digits()) &&
                            !grid[span.end()].is_digits();
  return (moments.size() >= 5 && months.size() >= 3) || (stands_alone && earliest >= 2015);
}

/// Of the formats that are `wanted`.
void cut_dates(const Grid& grid, Cuts& cuts, bool (*wanted)(const DateFormat&)) {
  for (std::uint32_t offset = 0; offset < grid.width(); ++offset) {
    for (const DateFormat& format : usual_date_formats()) {
      const Span span{offset, to_u32(format.pattern().size())};
      const bool is_even =
          std::ranges::all_of(format.parts(), [](auto part) { return part.least == part.most; });
      const bool has_doubtful_time = format.has_time() && is_only_digits(format);
      if (grid[offset].is_digits() && is_even && !has_doubtful_time && wanted(format) &&
          is_free(grid, cuts, span) && holds_dates(grid, cuts, span, format))
        cuts.enclose(span);
    }
  }
}

void cut_identity_numbers(const Grid& grid, Cuts& cuts) {
  for (const std::string_view shape : {"999-99-9999", "999-999-9999", "(999) 999-9999"}) {
    for (std::uint32_t offset = 0; offset < grid.width(); ++offset) {
      std::uint32_t at = offset;
      const bool fits = std::ranges::all_of(shape, [&](char c) {
        const Position& position = grid[at++];
        return c == '9' ? position.is_digits()
                        : (c == ' ' ? position.is_blank() : position.has_only({&c, 1}));
      });
      if (const Span span{offset, to_u32(shape.size())}; fits && is_free(grid, cuts, span))
        cuts.enclose(span);
    }
  }
}

void join_addresses(const Grid& grid, Cuts& cuts) {
  constexpr std::string_view kParts = "abcdefghijklmnopqrstuvwxyz0123456789._-+@";
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  std::vector<std::size_t> inside(grid.width() + 1);
  for (const std::string& row : grid.rows()) {
    const std::size_t at = row.find('@');
    if (at == std::string::npos) continue;
    // Digits at its ends may be its neighbours'.
    std::size_t first = row.find_last_not_of(kParts, at) + 1;
    std::size_t end = std::min(row.find_first_not_of(kParts, at), row.size());
    while (first < at && !is_small(row[first])) ++first;
    while (end > at && !is_small(row[end - 1])) --end;
    for (std::size_t offset = first + 1; offset < end; ++offset) ++inside[offset];
  }
  for (std::uint32_t offset = 1; offset < grid.width(); ++offset) {
    if (inside[offset] * 2 > grid[offset].filled) cuts.cut(offset, Cuts::Mark::joined);
  }
}

/// As in `7.5%` and `($35.10)`. Rows with no bracket have a space there, or their last digit.
void cut_after_suffixes(const Grid& grid, Cuts& cuts) {
  for (std::uint32_t at = 3; at < grid.width(); ++at) {
    const bool closes_amount = grid[at].characters.contains(')') &&
                               grid[at].has_only("0123456789)") &&
                               grid[at - 3].characters.find_first_of(".,") != std::string::npos;
    if (!grid[at - 1].is_digits() || !(closes_amount || grid[at].has_only("%"))) continue;
    cuts.join(closes_amount ? Span{at - 3, 4} : Span{at - 1, 2});
    cuts.cut(at + 1);
  }
}

void cut_signs(const Grid& grid, Cuts& cuts) {
  for (std::uint32_t at = 0; at < grid.width(); ++at) {
    const Position& here = grid[at];
    const bool follows_digit = !cuts.is_cut(at) && grid[at - 1].is_digits();
    const bool is_punched =
        here.has_only(kPunches) && here.characters.find_first_of("{}") != std::string::npos;
    const bool is_hyphen = here.characters == "-" && here.filled >= grid[at + 1].filled;
    if (!(is_punched && follows_digit) && (!here.has_only("+-") || is_hyphen)) continue;

    const Position& next = grid[at + 1];
    // Between two numbers, a sign is the second's unless that has its own.
    const bool leads =
        !is_punched && next.is_digits() && grid.is_full(at + 1) &&
        (!follows_digit ||
         (next.zeros * 2 > next.filled &&
          !grid[std::min(grid.end_of(at + 1, &Position::is_digits), cuts.after(at + 1).end())]
               .has_only("+-")) ||
         grid[cuts.before(at).offset].has_only("+-"));
    if (leads) {
      cuts.cut(at);
      cuts.join({at, 2});
    } else if (follows_digit && grid[at - 1].filled >= here.filled && grid.is_full(at - 1)) {
      cuts.join({at - 1, 2});
      cuts.cut(at + 1);
    }
  }
}

}  // namespace

void cut_at_shapes(const Grid& grid, Cuts& cuts) {
  // From the surest down.
  cut_dates(grid, cuts,
            [](auto& format) { return !is_only_digits(format) && format.pattern().size() >= 10; });
  cut_identity_numbers(grid, cuts);
  cut_dates(grid, cuts, [](auto& format) { return format.pattern().size() >= 8; });
  cut_dates(grid, cuts, [](auto& format) { return format.pattern().size() < 8; });
  join_addresses(grid, cuts);
  cut_after_suffixes(grid, cuts);
  cut_signs(grid, cuts);
}

}  // namespace flatproof::infer

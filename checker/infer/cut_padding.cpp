#include <algorithm>

#include "infer/cuts.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

constexpr std::string_view kNumberParts = "0123456789.,-+$()%";
constexpr std::uint32_t kLongestNumber = 18;

template <typename Test>
std::size_t count_rows(const Grid& grid, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(grid.rows(), test));
}

bool opens(const std::string& row, std::uint32_t at) {
  return row[at] != ' ' && (at == 0 || row[at - 1] == ' ');
}

/// Whether each row that is filled here goes on with a number, as one with no zeros before it does.
bool leads_on(const Grid& grid, std::uint32_t at) {
  return at + 1 < grid.width() && grid[at].has_only(kNumberParts) &&
         grid[at + 1].has_only(kNumberParts) &&
         count_rows(grid, [&](const std::string& row) {
           const bool is_zero_filled = opens(row, at) && row[at] == '0' && is_digit(row[at + 1]);
           return row[at] != ' ' && (row[at + 1] == ' ' || is_zero_filled);
         }) == 0;
}

/// The end of the positions from `at` on in which right-aligned numbers start; `at` if there are
/// none.
std::uint32_t end_of_starts(const Grid& grid, const Cuts& cuts, std::uint32_t at) {
  std::uint32_t end = at;
  for (std::uint32_t next = at + 1;
       next < at + kLongestNumber && leads_on(grid, next - 1) && cuts.is_open(next); ++next) {
    const bool is_zero_filled = next + 1 < grid.width() && count_rows(
                                                               grid,
                                                               [&](const std::string& row) {
                                                                 return opens(row, next) &&
                                                                        row[next] == '0' &&
                                                                        is_digit(row[next + 1]);
                                                               }) * 3 >
                                                               grid[next].opened;
    if (is_zero_filled) break;
    if (grid[next].opened > 0 || grid[next].has_only(".")) end = next + 1;
    if (grid[next].has_only(".")) break;
  }
  return end;
}

/// One space may part two words, or it may be all the padding that a code has.
bool starts_after_one_space(const Grid& grid, const Cuts& cuts, std::uint32_t at) {
  const Position& before = grid[at - 1];
  if (before.is_blank()) return !(grid[at - 2].letters > 0 && grid[at].letters > 0);
  const bool is_in_words = before.letters > 0 && grid[at].capitals * 2 < grid[at].letters;
  if (is_in_words || before.opened > 0 || grid[at + 1].opened > 0 || !grid.is_full(at))
    return false;
  return grid[at].is_digits() != before.is_digits() ||
         grid.dependence(cuts.before(at), {at, 1}).value_or(0) < 0.3;
}

bool pads_on_the_right(const Grid& grid, const Cuts& cuts, Span span, bool is_right_aligned) {
  // What was enclosed, such as a date, is complete.
  if (is_right_aligned || cuts.is_cut(span.end())) return false;
  bool has_point = false;
  for (std::uint32_t at = span.offset; at < span.end(); ++at) {
    if (!grid[at].has_only(kNumberParts)) return true;
    has_point |= grid[at].has_only(".");
  }
  const Position& first = grid[span.offset];
  return grid[span.end() - 1].filled < first.filled ||
         !(has_point || first.zeros * 2 > first.filled || first.has_only("+-"));
}

/// Nothing in a sample shows where the padding of a text ends and that of a number starts. Unless
/// one of them fills its column, this takes the widths that people like.
void cut_between_paddings(const Grid& grid, Span text, Span number, Cuts& cuts) {
  const std::uint32_t last = text.end() - 1;
  const std::size_t longest = grid[last].filled;
  const bool is_filled = text.width < 2 || longest == grid[text.offset].filled ||
                         (longest > 2 && longest > grid[last - 1].filled - longest);
  const auto appeal = [&](std::uint32_t cut) {
    const std::uint32_t left = cut - text.offset;
    const std::uint32_t right = number.end() - cut;
    return (left % 5 == 0 ? 4 : 0) + (left % 10 == 0 ? 1 : 0) + (left % 2 == 0 ? 1 : 0) +
           (right >= 6 && right <= 15 ? 3 : 0) + (right == 10 || right == 12 ? 1 : 0) +
           (cut < number.offset ? 1 : 0) + (cut == text.end() && is_filled && right <= 15 ? 7 : 0);
  };
  std::uint32_t best = text.end();
  for (std::uint32_t cut = best; cut <= number.offset; ++cut) {
    if (appeal(cut) > appeal(best)) best = cut;
  }
  cuts.cut(best, Cuts::Mark::guessed);
}

}  // namespace

std::vector<std::uint32_t> cut_at_padding(const Grid& grid, Cuts& cuts) {
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t at = 0; at < grid.width(); ++at) {
    const bool has_spaces = !grid.is_full(at) || (at > 0 && grid[at - 1].is_blank());
    if (grid[at].is_blank() || cuts[at] == Cuts::Mark::joined) continue;
    if (const std::uint32_t end = has_spaces ? end_of_starts(grid, cuts, at) : at; end > at) {
      numbers.push_back(at);
      cuts.join({at, end - at});
      if (!grid[at - 1].is_blank()) cuts.cut(at);
      continue;
    }
    if (grid[at].opened == 0) continue;
    const std::size_t after_padding = count_rows(grid, [&](const std::string& row) {
      return opens(row, at) && (at < 2 || row[at - 2] == ' ');
    });
    if (after_padding * 20 > grid[at].filled || starts_after_one_space(grid, cuts, at))
      cuts.cut(at);
  }
  return numbers;
}

void share_out_blanks(const Grid& grid, const std::vector<std::uint32_t>& numbers, Cuts& cuts) {
  for (std::uint32_t first = 1; first < grid.width(); ++first) {
    if (!grid[first].is_blank() || grid[first - 1].is_blank()) continue;
    const std::uint32_t end = grid.end_of(first, &Position::is_blank);
    const bool has_number = std::ranges::binary_search(numbers, end);
    if (!has_number && !cuts.is_cut(end)) continue;
    const Span left = cuts.before(first);
    const bool was_right_aligned = std::ranges::any_of(
        numbers, [&](std::uint32_t start) { return start >= left.offset && start < first; });
    if (!pads_on_the_right(grid, cuts, left, was_right_aligned)) {
      cuts.cut(first);
    } else if (has_number) {
      cut_between_paddings(grid, left, cuts.after(end), cuts);
    }
  }
}

}  // namespace flatproof::infer

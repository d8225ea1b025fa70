// In `401K`, `403B` and `DENT`, the class of the characters changes inside the field. What shows it
// to be one is that it has few values, and each character goes with the others.
#include <algorithm>
#include <cmath>

#include "infer/cuts.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

constexpr std::uint32_t kWidestCode = 8;
constexpr std::size_t kMostValuesOfCode = 64;

bool has_few_values(const Grid& grid, Span span) {
  return grid.distinct_values(span) <= std::min(grid.height() / 2, kMostValuesOfCode);
}

bool belongs(const Grid& grid, Span code, std::uint32_t at) {
  const double beyond_chance = 0.2 + 1.2 / std::sqrt(static_cast<double>(grid.height()));
  const Span position{at, 1};
  return has_few_values(grid, {std::min(code.offset, at), code.width + 1}) &&
         std::max(grid.dependence(code, position), grid.dependence(position, code)) > beyond_chance;
}

Span code_around(const Grid& grid, const Cuts& cuts, std::uint32_t at) {
  Span code{at, 1};
  while (code.width <= kWidestCode) {
    if (cuts.is_open(code.end()) && belongs(grid, code, code.end())) {
      ++code.width;
    } else if (cuts.is_open(code.offset) && belongs(grid, code, code.offset - 1)) {
      code = {code.offset - 1, code.width + 1};
    } else {
      break;
    }
  }
  return code;
}

}  // namespace

void join_mixed_codes(const Grid& grid, Cuts& cuts) {
  for (std::uint32_t at = 0; at < grid.width(); ++at) {
    if (grid[at].digits == 0 || grid[at].letters == 0) continue;
    const Span code = code_around(grid, cuts, at);
    at = code.end() - 1;
    if (code.width == 1 || code.width > kWidestCode) continue;
    cuts.join(code);
    // A letter that never changes may be the code's own, and a space its padding.
    const auto is_foreign = [](const Position& next) {
      return next.is_digits() || (!next.is_blank() && !next.is_constant());
    };
    if (is_foreign(grid[code.offset - 1])) cuts.cut(code.offset);
    if (is_foreign(grid[code.end()])) cuts.cut(code.end());
  }
}

}  // namespace flatproof::infer

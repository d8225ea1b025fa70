#include "infer/grid.hpp"

#include <algorithm>
#include <cmath>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "infer/rows.hpp"
#include "value/random.hpp"

namespace flatproof::infer {
namespace {

constexpr std::size_t kMostRows = 4000;

Position position_at(const Names& rows, std::size_t offset) {
  Position position;
  std::array<std::size_t, 256> counts{};
  for (const std::string& row : rows) {
    ++counts[to_byte(row[offset])];
    position.opened += offset > 0 && row[offset - 1] == ' ' && row[offset] != ' ' ? 1 : 0;
  }
  position.filled = rows.size() - std::exchange(counts[' '], 0);
  position.zeros = counts['0'];
  for (std::size_t byte = 0; byte < counts.size(); ++byte) {
    if (counts[byte] == 0) continue;
    const auto unit = static_cast<char>(byte);
    position.characters += unit;
    if (class_of(unit) == '9') position.digits += counts[byte];
    if (class_of(unit) == 'A') position.letters += counts[byte];
    if ((unit >= 'A' && unit <= 'Z') || byte >= 0x80) position.capitals += counts[byte];
    const double share = static_cast<double>(counts[byte]) / static_cast<double>(position.filled);
    position.entropy -= share * std::log2(share);
  }
  return position;
}

/// The pairs of rows that agree in both spans.
double agreeing_pairs(const Names& rows, spec::Span one, spec::Span other) {
  absl::flat_hash_map<std::string, std::size_t> seen;
  std::size_t pairs = 0;
  for (const std::string& row : rows)
    pairs += seen[row.substr(one.offset, one.width) + row.substr(other.offset, other.width)]++;
  return static_cast<double>(pairs);
}

}  // namespace

Grid::Grid(const Table& table) {
  std::vector<const Row*> chosen = table.rows;
  std::size_t width = 0;
  for (const Row* row : chosen) width = std::max(width, row->width());
  if (chosen.size() > kMostRows) {
    Random(1).shuffle(chosen);
    chosen.resize(kMostRows);
  }
  for (const Row* row : chosen) rows_.emplace_back(row->units).resize(width, ' ');
  for (std::size_t offset = 0; offset < width; ++offset)
    positions_.push_back(position_at(rows_, offset));
}

std::uint32_t Grid::end_of(std::uint32_t offset, bool (Position::*test)() const) const {
  while (offset < width() && (positions_[offset].*test)()) ++offset;
  return offset;
}

std::size_t Grid::distinct_values(spec::Span span) const {
  absl::flat_hash_set<std::string> values;
  for (const std::string& row : rows_) values.insert(row.substr(span.offset, span.width));
  return values.size();
}

std::optional<double> Grid::dependence(spec::Span known, spec::Span other) const {
  constexpr double kFewestPairs = 6;
  const double given = agreeing_pairs(rows_, known, {});
  const double chance = agreeing_pairs(rows_, other, {}) / agreeing_pairs(rows_, {}, {});
  if (given < kFewestPairs || chance >= 1) return std::nullopt;
  return (agreeing_pairs(rows_, known, other) / given - chance) / (1 - chance);
}

}  // namespace flatproof::infer

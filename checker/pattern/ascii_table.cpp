// One value is a chain of dependent loads, and the end of its loop is a branch that the processor
// cannot predict. So cells are sorted by size and walked several abreast: the chains overlap, and
// every loop of a size runs the same number of steps.
#include "pattern/ascii_table.hpp"

#include <algorithm>
#include <numeric>

namespace flatproof::pattern {
namespace {

constexpr std::size_t kRow = 256;
constexpr std::size_t kAbreast = 6;
constexpr std::uint32_t kLongestSorted = 127;

}  // namespace

std::optional<AsciiTable> AsciiTable::of(const Automaton& automaton) {
  AsciiTable table;
  if (automaton.size() > table.accepting_.size()) return std::nullopt;
  table.moves_.resize(automaton.size() * kRow, Automaton::kDead);
  for (Automaton::State state = 0; state < automaton.size(); ++state) {
    table.accepting_[state] = automaton.accepts(state);
    for (const auto [first, to] : automaton.edges(state)) {
      if (first >= 0x80) break;
      std::fill_n(&table.moves_[state * kRow + first], 0x80 - first,
                  static_cast<std::uint16_t>(to * kRow));
    }
  }
  return table;
}

bool AsciiTable::accepts(std::string_view text) const {
  std::size_t state = Automaton::kStart * kRow;
  for (const char c : text) state = moves_[state + to_byte(c)];
  return accepting_[state / kRow];
}

void AsciiTable::sift_one_size(std::span<const Cell> cells, std::vector<Cell>& rejected) const {
  const std::uint16_t* moves = moves_.data();
  for (; cells.size() >= kAbreast; cells = cells.subspan(kAbreast)) {
    std::array<std::size_t, kAbreast> states{};
    states.fill(Automaton::kStart * kRow);
    for (std::size_t at = 0, size = cells[0].size; at < size; ++at) {
      for (std::size_t i = 0; i < kAbreast; ++i) {
        states[i] = moves[states[i] + to_byte(cells[i].data[at])];
      }
    }
    for (std::size_t i = 0; i < kAbreast; ++i) {
      if (!accepting_[states[i] / kRow]) rejected.push_back(cells[i]);
    }
  }
  for (const Cell& cell : cells) {
    if (!accepts(cell.text())) rejected.push_back(cell);
  }
}

void AsciiTable::sift(std::span<const Cell> cells, std::vector<Cell>& rejected) const {
  if (cells.empty()) return;
  // Codes nearly all have one size, and need no sorting: take the long runs as they come.
  constexpr std::size_t kLongRun = 32;
  thread_local RawVector<Cell> mixed;
  mixed.clear();
  while (!cells.empty()) {
    const auto other = std::ranges::find_if(
        cells, [size = cells[0].size](const Cell& cell) { return cell.size != size; });
    const auto run = static_cast<std::size_t>(other - cells.begin());
    const auto part = cells.first(run >= kLongRun ? run : std::min(kLongRun, cells.size()));
    if (run >= kLongRun) {
      sift_one_size(part, rejected);
    } else {
      mixed.insert(mixed.end(), part.begin(), part.end());
    }
    cells = cells.subspan(part.size());
  }

  const auto bucket = [](const Cell& cell) { return std::min(cell.size, kLongestSorted + 1); };
  std::array<std::uint32_t, kLongestSorted + 3> next{};
  for (const Cell& cell : mixed) ++next[bucket(cell) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  thread_local RawVector<Cell> sorted;
  sorted.resize(mixed.size());
  for (const Cell& cell : mixed) sorted[next[bucket(cell)]++] = cell;

  std::size_t start = 0;
  for (std::size_t size = 0; size <= kLongestSorted; start = next[size++]) {
    sift_one_size(std::span(sorted).subspan(start, next[size] - start), rejected);
  }
  for (const Cell& cell : std::span(sorted).subspan(start)) {
    if (!accepts(cell.text())) rejected.push_back(cell);
  }
}

}  // namespace flatproof::pattern

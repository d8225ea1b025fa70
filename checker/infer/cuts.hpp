// Where the columns of a fixed-width table start. Each kind of sign marks the places that it is
// sure of, as a cut or as the inside of a column, and weaker signs decide only what is still open.
#pragma once

#include "infer/grid.hpp"

namespace flatproof::infer {

/// By the offset of the position that a cut comes before.
class Cuts {
 public:
  enum class Mark : std::uint8_t { open, joined, cut, guessed };

  explicit Cuts(std::uint32_t width) : marks_(width + 1) {
    marks_.front() = marks_.back() = Mark::cut;
  }

  [[nodiscard]] Mark operator[](std::uint32_t offset) const { return marks_[offset]; }
  [[nodiscard]] bool is_open(std::uint32_t offset) const { return marks_[offset] == Mark::open; }
  [[nodiscard]] bool is_cut(std::uint32_t offset) const { return marks_[offset] >= Mark::cut; }

  /// A place that has its mark keeps it.
  void cut(std::uint32_t offset, Mark mark = Mark::cut) {
    if (is_open(offset)) marks_[offset] = mark;
  }
  void join(spec::Span span) {
    for (std::uint32_t offset = span.offset + 1; offset < span.end(); ++offset)
      cut(offset, Mark::joined);
  }
  void enclose(spec::Span span) {
    cut(span.offset);
    join(span);
    cut(span.end());
  }

  /// From the last cut before `offset` up to it.
  [[nodiscard]] spec::Span before(std::uint32_t offset) const {
    std::uint32_t start = offset - 1;
    while (!is_cut(start)) --start;
    return {start, offset - start};
  }
  /// From `offset` up to the next cut.
  [[nodiscard]] spec::Span after(std::uint32_t offset) const {
    std::uint32_t end = offset + 1;
    while (!is_cut(end)) ++end;
    return {offset, end - offset};
  }

 private:
  std::vector<Mark> marks_;
};

/// Dates, identity numbers, e-mail addresses and signs.
void cut_at_shapes(const Grid& grid, Cuts& cuts);

/// Text that starts after padding. Returns where the longest value of each right-aligned number
/// starts, since its column may start earlier.
[[nodiscard]] std::vector<std::uint32_t> cut_at_padding(const Grid& grid, Cuts& cuts);

/// Short codes that mix letters and digits, such as `401K` and `DENT`.
void join_mixed_codes(const Grid& grid, Cuts& cuts);

/// Fields that touch.
void cut_at_changes(const Grid& grid, Cuts& cuts);

/// Gives positions that are always blank to a neighbour, or makes them a filler.
void share_out_blanks(const Grid& grid, const std::vector<std::uint32_t>& numbers, Cuts& cuts);

}  // namespace flatproof::infer

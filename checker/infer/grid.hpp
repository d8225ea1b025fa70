#pragma once

#include <array>

#include "infer/draft.hpp"

namespace flatproof::infer {

/// What the rows of a fixed-width table have at one position.
struct Position {
  std::string characters;  // each once, without the space
  std::size_t filled = 0;
  std::size_t digits = 0;
  std::size_t zeros = 0;
  std::size_t letters = 0;
  std::size_t capitals = 0;
  std::size_t opened = 0;  // filled, after a space
  double entropy = 0;      // of what is filled, in bits

  [[nodiscard]] bool is_blank() const { return filled == 0; }
  [[nodiscard]] bool is_digits() const { return filled > 0 && digits == filled; }
  [[nodiscard]] bool is_zeros() const { return filled > 0 && zeros == filled; }
  [[nodiscard]] bool is_letters() const { return filled > 0 && letters == filled; }
  [[nodiscard]] bool is_capitals() const { return filled > 0 && capitals == filled; }
  [[nodiscard]] bool is_constant() const { return characters.size() == 1; }
  [[nodiscard]] bool has_only(std::string_view these) const {
    return filled > 0 && characters.find_first_not_of(these) == std::string::npos;
  }
};

/// Some thousands of a table's rows, padded to one length.
class Grid {
 public:
  explicit Grid(const Table& table);

  [[nodiscard]] const Names& rows() const { return rows_; }
  [[nodiscard]] std::size_t height() const { return rows_.size(); }
  [[nodiscard]] std::uint32_t width() const { return to_u32(positions_.size()); }

  /// Past either end, it is blank.
  [[nodiscard]] const Position& operator[](std::uint32_t offset) const {
    static const Position blank;
    return offset < width() ? positions_[offset] : blank;
  }
  [[nodiscard]] bool is_full(std::uint32_t offset) const {
    return (*this)[offset].filled == height();
  }

  /// The first position from `offset` on that fails the test.
  [[nodiscard]] std::uint32_t end_of(std::uint32_t offset, bool (Position::*test)() const) const;

  [[nodiscard]] std::size_t distinct_values(spec::Span span) const;

  /// From 0 to 1: how far rows that agree in `known` agree in `other` too, beyond chance. Nothing
  /// if too few agree to tell.
  [[nodiscard]] std::optional<double> dependence(spec::Span known, spec::Span other) const;

 private:
  Names rows_;
  std::vector<Position> positions_;
};

}  // namespace flatproof::infer

#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/trial.hpp"

namespace flatproof::engine {

/// One boundary of a fixed-width row in the wrong place.
struct Shift {
  std::size_t from;  // the first column that has moved, in the order of positions
  int by;
  std::size_t until;  // the column whose end is back in place, which is short or long to make up
};

/// Left-aligned text that starts with a space, or has a few stray characters after its padding.
inline int oddities(std::string_view field, spec::Padding padding) {
  if (padding != spec::Padding::after || field.empty()) return 0;
  const std::size_t gap = field.rfind("  ");
  return (field[0] == ' ' ? 1 : 0) +
         (gap != std::string_view::npos && field.size() - gap <= 4 ? 1 : 0);
}

/// A table's columns in the order of their positions, and the ways to read a row through them.
class Ruler {
 public:
  /// `start` is where a segment starts in its row.
  Ruler(const spec::Spec& spec, TableId table, std::uint32_t start = 0)
      : table_id_(table),
        table_(spec.table(table)),
        start_(start),
        order_(table_.in_order_of_position()) {}

  [[nodiscard]] TableId table_id() const { return table_id_; }
  [[nodiscard]] std::uint32_t start() const { return start_; }
  [[nodiscard]] bool is_of_segment() const { return table_.is_embedded(); }
  [[nodiscard]] std::size_t size() const { return order_.size(); }
  [[nodiscard]] ColumnId id(std::size_t index) const { return order_[index]; }
  [[nodiscard]] const spec::Column& column(std::size_t index) const {
    return table_.columns[order_[index]];
  }
  [[nodiscard]] std::uint32_t offset(std::size_t index) const {
    return start_ + column(index).span.offset;
  }
  [[nodiscard]] Shift none() const { return {size(), 0, size()}; }

  /// The column that gains or loses; nothing where a gap before the boundary takes the difference.
  [[nodiscard]] std::optional<std::size_t> culprit(Shift shift) const {
    const bool touches = shift.from > 0 && shift.from < size() &&
                         column(shift.from - 1).span.end() == column(shift.from).span.offset;
    return touches ? std::optional(shift.from - 1) : std::nullopt;
  }

  [[nodiscard]] spec::Span span(std::size_t index, Shift shift) const {
    const auto moved = [&](std::uint32_t unit, bool moves) {
      return to_u32(std::max(static_cast<int>(unit) + (moves ? shift.by : 0), 0));
    };
    const spec::Span own{offset(index), column(index).span.width};
    const std::uint32_t first = moved(own.offset, index >= shift.from && index <= shift.until);
    const std::uint32_t end =
        moved(own.end(), (index >= shift.from && index < shift.until) || index == culprit(shift));
    return {first, end > first ? end - first : 0};
  }

  /// Whether the shift has a column that stood clear of the marker read it as data.
  [[nodiscard]] bool mistakes_marker(Shift shift) const {
    const std::size_t marker = table_.starts_with.size();
    return offset(shift.from) >= marker && span(shift.from, shift).offset < marker;
  }

  /// Whether the shift passes over data that is in no column, and no part of the marker.
  [[nodiscard]] bool loses_data(const RowView& row, Shift shift) const {
    const auto first = std::max(offset(shift.from), to_u32(table_.starts_with.size()));
    const std::uint32_t end = span(shift.from, shift).offset;
    return !culprit(shift) && end > first &&
           !is_blank(row.typed().batch.slice(row.row(), {first, end - first}));
  }

  /// Queues the row as the shift reads it. Returns how odd that reading looks.
  int add(const RowView& row, Shift shift, Trials& trials) const {
    std::vector<std::string_view> fields(table_.columns.size());
    int odd = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      const bool resized = i == culprit(shift) || i == shift.until;
      const std::string_view padded = row.typed().batch.slice(row.row(), span(i, shift));
      const std::string_view text =
          read::unpadded(padded, resized ? spec::Padding::both : column(i).padding);
      fields[id(i)] = text;
      const bool too_long = resized && count_characters(text) > column(i).span.width;
      // Room that is made on the wrong side of a value is more likely the next boundary's doing.
      const bool wrong_side = resized && !text.empty() &&
                              column(i).padding != spec::Padding::before &&
                              column(i).padding != spec::Padding::both && padded[0] == ' ';
      odd += oddities(text, column(i).padding) + (too_long ? 1 : 0) + (wrong_side ? 1 : 0);
    }
    trials.add(fields);
    return odd;
  }

 private:
  TableId table_id_;
  const spec::Table& table_;
  std::uint32_t start_;
  std::vector<ColumnId> order_;
};

}  // namespace flatproof::engine

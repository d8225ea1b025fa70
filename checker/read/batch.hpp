#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "read/plain_reader.hpp"
#include "spec/column.hpp"
#include "value/bytes.hpp"

namespace flatproof::read {

struct Row {
  std::uint32_t begin;        // in the batch's buffer
  std::uint32_t size;         // bytes as written, without the line end
  std::uint32_t first_bound;  // see `Batch::bounds`
  std::uint32_t width;        // fields, or units of a fixed-width row
  std::uint32_t line;         // from 0, in the batch
  Damage damage;
  bool mapped;       // fixed width: its units are not simply its bytes
  bool spans_lines;  // through a quote or an escape
};

/// A line that holds no row.
struct SkippedLine {
  enum class Kind : std::uint8_t { empty, comment, ctrl_z };

  std::uint32_t line;
  Kind kind;
};

/// A chunk of a file and the rows in it. Batches are reused, so nothing is allocated a row.
struct Batch {
  /// Padding, the text as written, padding, then the fields that had to be rewritten, and padding.
  RawVector<char> buffer;
  std::uint32_t text_size = 0;
  std::uint32_t carried = 0;  // how much of the text repeats the end of the chunk before
  bool is_last = false;

  RawVector<Row> rows;
  std::uint32_t owned = 0;  // rows that are this batch's; one more may follow, to look ahead at

  /// Field `i` of a delimited row lies between `bounds[first_bound + i]` and the next bound, both
  /// left out. A field that starts with `quote` is wrapped in a pair, and needs no other change.
  /// Unit `i` of a mapped row starts at `bounds[first_bound + i]`.
  RawVector<std::uint32_t> bounds;
  std::optional<char> quote;

  std::vector<SkippedLine> skipped;
  std::uint32_t framed = 0;  // how much of the text is whole lines
  std::uint32_t lines = 0;   // and how many they are
  std::uint64_t first_line = 1;

  /// Makes room for `size` bytes of text, and keeps those that were there.
  std::span<char> resize_text(std::size_t size);

  [[nodiscard]] std::string_view text() const { return {&buffer[kPadding], text_size}; }
  [[nodiscard]] std::string_view text(const Row& row) const {
    return {&buffer[row.begin], row.size};
  }
  [[nodiscard]] std::uint64_t line(const Row& row) const { return first_line + row.line; }

  /// A delimited row's field, unquoted. `index` is below the row's width.
  [[nodiscard]] std::string_view field(const Row& row, std::uint32_t index) const {
    const std::uint32_t* bound = &bounds[row.first_bound + index];
    const std::string_view written(&buffer[bound[0] + 1], bound[1] - bound[0] - 1);
    return !written.empty() && written[0] == quote ? written.substr(1, written.size() - 2)
                                                   : written;
  }

  [[nodiscard]] std::vector<std::string_view> fields(const Row& row) const;

  /// Units of a fixed-width row with their padding, as far as the row goes.
  [[nodiscard]] std::string_view slice(const Row& row, spec::Span span) const {
    const std::uint32_t first = std::min(span.offset, row.width);
    const std::uint32_t end = std::min(span.end(), row.width);
    if (!row.mapped) return {&buffer[row.begin + first], end - first};
    const std::uint32_t* starts = &bounds[row.first_bound];
    return {&buffer[starts[first]], starts[end] - starts[first]};
  }

  /// Gives a delimited row other fields, none of which may view this batch. Views of it go stale.
  void rewrite(Row& row, std::span<const std::string_view> fields);

  /// The same, where the new fields are those written, less some bytes that are listed in order.
  void rewrite_without(Row& row, std::span<const std::uint32_t> dropped);

  /// Whether a delimited row's bounds are those of its text, and not of fields given to it since.
  [[nodiscard]] bool is_as_written(const Row& row) const {
    return bounds[row.first_bound] + 1 == row.begin;
  }

  /// Adds a delimited row that has no text as written.
  void append(std::span<const std::string_view> fields) {
    rewrite(rows.emplace_back(Row{kPadding, 0, 0, 0, 0, Damage::none, false, false}), fields);
  }

  /// Leaves no text and no rows.
  void clear() {
    rows.clear();
    bounds.clear();
    resize_text(0);
  }

  [[nodiscard]] bool has_rewritten_rows() const { return buffer.size() > text_size + 2 * kPadding; }

  /// Becomes a batch of one row of another.
  void assign_row(const Batch& other, const Row& row, bool delimited);
};

[[nodiscard]] std::string_view unpadded(std::string_view text, spec::Padding padding);

}  // namespace flatproof::read

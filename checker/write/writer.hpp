#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "write/row.hpp"

namespace flatproof::write {

/// Turns rows into the UTF-8 text of a layout. It pads and quotes, but does not judge: a field that
/// is too wide pushes the others along, as a careless sender's would.
class Writer {
 public:
  Writer(const spec::Spec& spec, spec::LayoutId layout);

  /// To match an existing file: its line end, and where its header row put each column.
  void imitate(std::string line_end, std::vector<std::uint32_t> field_of);

  [[nodiscard]] const std::string& line_end() const { return line_end_; }

  /// The title lines and the header row that the layout expects, with their line ends.
  [[nodiscard]] std::string preamble() const;

  /// Without a line end.
  void append(const Row& row, std::string& out) const;
  /// The same from its fields, even if it is `written`.
  void append_fields(const Row& row, std::string& out) const;
  [[nodiscard]] std::string line(const Row& row) const;

  /// Whether a table's fields can spoil each other: columns overlap, or `a|` can come before `||`.
  [[nodiscard]] bool has_clashes(spec::TableId id) const;
  /// In such a table, the first filled field that would be read back as another.
  [[nodiscard]] std::optional<spec::ColumnId> first_clash(const Row& row) const;

  /// One field of a delimited row, in quotes or with escapes if it needs them.
  void append_field(std::string_view text, bool is_first, std::string& out) const;

  /// The fields that a table would find in a row of another.
  [[nodiscard]] Row read_as(const Row& row, spec::TableId table) const;

  /// Where a position of a fixed-width row, counted from 0, is in its UTF-8.
  [[nodiscard]] std::size_t byte_at(std::string_view line, std::uint32_t unit) const;

  [[nodiscard]] std::uint32_t units(std::string_view text) const;

 private:
  void append_fixed(const Row& row, std::string& out) const;
  void append_padded(std::string_view text, const spec::Column& column, std::string& out) const;
  void append_delimited(const Row& row, std::size_t row_start, std::size_t& count,
                        std::string& out) const;
  void patch(const Row& row, spec::ColumnId id, std::string& line) const;

  const spec::Spec& spec_;
  const spec::Layout& layout_;
  const spec::Framing& framing_;
  std::uint32_t space_units_ = units(" ");
  std::string line_end_;
  std::vector<std::uint32_t> field_of_;
  std::string marks_;                                // the bytes that a plain field cannot hold
  std::vector<std::vector<spec::ColumnId>> orders_;  // by table: its columns from left to right
};

/// Spells out a row's inner rows in the cells that hold them.
void fill_json_cells(const spec::Spec& spec, Row& host);

}  // namespace flatproof::write

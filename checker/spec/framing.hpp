#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace flatproof::spec {

inline constexpr std::size_t kLongestRow = 8U << 20U;  // bytes

enum class Format : std::uint8_t { delimited, fixed };
enum class Units : std::uint8_t { characters, bytes };

enum class LineEnd : std::uint8_t {
  usual,   // LF, CRLF or CR
  custom,  // `Framing::custom_line_end`
  none,    // rows are cut by length, unless the file turns out to have usual line ends
};

/// How a file's bytes divide into rows and fields.
struct Framing {
  Format format = Format::delimited;
  std::string encoding = "utf-8";
  LineEnd line_end = LineEnd::usual;
  std::string custom_line_end;
  bool may_have_line_ends = false;  // it is read as `none`, but written with them
  std::uint32_t skip_lines = 0;
  std::string comment;  // starts a line that is no row
  bool keeps_empty_rows = false;
  bool expects_empty_rows = false;  // and so skips them with no warning
  bool allows_ctrl_z = false;
  bool loose_padding =
      false;  // spaces or empty fields at the end of a row may be missing or surplus

  // Delimited only. A fixed-width layout has no separator and no quote.
  std::string separator = ",";
  std::optional<char> quote = '"';
  std::optional<char> escape;
  bool trims = false;  // spaces around a field are not data
  bool header_row = false;
  bool allows_extra_columns = false;
  std::string row_end_mark;  // may close each line, and is no part of the last field
  std::string continuation;  // starts a line that goes on with the row before

  /// If there are any, a row starts where one of these does, wherever the line ends fall.
  std::vector<std::string> row_starts;

  // Fixed width only.
  Units units = Units::characters;
  std::uint32_t row_length = 0;  // where every table has the same; else 0
  bool line_end_in_length = false;
};

}  // namespace flatproof::spec

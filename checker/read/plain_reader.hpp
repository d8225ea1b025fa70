#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "spec/framing.hpp"

namespace flatproof::read {

/// Why a row cannot be trusted.
enum class Damage : std::uint8_t {
  none,
  stray_quote,       // inside a field that did not open with one
  text_after_quote,  // between a closing quote and the separator
  unclosed_quote,    // the row is then only the line on which the quote opened
  dangling_escape,   // the last byte of the file
  encoding,
};

/// One row, as the plain reader finds it. Offsets are from the start of the row.
struct PlainRow {
  struct Field {
    std::size_t begin;  // as written, quotes included
    std::size_t end;
    std::size_t value_end;  // in `values`
    bool continues;         // it starts a continuation line
  };

  std::size_t size = 0;     // without its line end
  std::size_t extent = 0;   // with it
  std::uint32_t lines = 0;  // that it moves on by
  Damage damage = Damage::none;
  std::size_t damage_at = 0;
  std::vector<Field> fields;  // none in a fixed-width row
  std::string values;         // of all the fields, unquoted, end to end

  [[nodiscard]] std::vector<std::string_view> all_values() const {
    std::vector<std::string_view> all(fields.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = value(i);
    return all;
  }

  [[nodiscard]] std::string_view value(std::size_t field) const {
    const std::size_t begin = field == 0 ? 0 : fields[field - 1].value_end;
    return std::string_view(values).substr(begin, fields[field].value_end - begin);
  }
};

/// Reads the row at the start of `text`, a byte at a time. This is the definition of parsing: the
/// vectorised scanner handles only rows on which it must agree, and leaves the rest to this.
/// False if the row may go on past `text`, which cannot be when `is_last`.
[[nodiscard]] bool read_plainly(std::string_view text, bool is_last, const spec::Framing& framing,
                                PlainRow& row);

/// The size of the line end at the start of `text`; 0 if there is none.
[[nodiscard]] std::size_t line_end_size(std::string_view text, const spec::Framing& framing);

[[nodiscard]] std::uint32_t count_line_ends(std::string_view text, const spec::Framing& framing);

/// How many of the layout's units one character takes.
[[nodiscard]] std::uint32_t units_of(std::string_view character, const spec::Framing& framing);

}  // namespace flatproof::read

#pragma once

#include <cstdint>
#include <vector>

#include "read/document.hpp"
#include "value/phrase.hpp"

namespace flatproof::read {

/// What a delimited file should start with.
struct ExpectedStart {
  Names headings;                   // of the table that a header row names, in order
  std::vector<std::size_t> widths;  // the field counts that its rows may have; empty if they vary
  bool has_sensitive = false;
  bool is_extract = false;
};

/// What it does start with.
struct Header {
  std::vector<Problem> problems;

  /// False if the fields cannot be told apart, so that checking them would only make noise.
  bool usable = true;

  bool present = false;
  std::uint32_t width = 0;
  Names names;                          // as the file spells them
  std::vector<std::uint32_t> field_of;  // by heading
  std::vector<std::uint32_t> unnamed;   // fields with a blank heading, which must stay blank
};

/// Matches the header row and moves the document past it. Also looks for what would make every row
/// fail: another separator, a title above the header, a header where the layout has none.
[[nodiscard]] Header read_header(Document& document, const ExpectedStart& expected);

}  // namespace flatproof::read

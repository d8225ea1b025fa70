#include "value/datum.hpp"

#include "value/text.hpp"

namespace flatproof {

std::string shape_of(std::string_view text) {
  std::string shape;
  shape.reserve(text.size());
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (c >= '0' && c <= '9') {
      shape += '9';
    } else if (c >= 'A' && c <= 'Z') {
      shape += 'X';
    } else if ((c >= 'a' && c <= 'z') || c >= 0x80) {
      shape += 'x';
    } else {
      shape += static_cast<char>(c);
    }
  }
  return shape;
}

std::string Datum::brief(Reveal reveal) const {
  constexpr std::size_t kLongest = 60;
  const std::string_view start = first_characters(text_, kLongest);
  std::string shown = reveal == Reveal::values ? printable(start) : printable(shape_of(start));
  if (start.size() < text_.size()) shown += "...";
  return shown;
}

}  // namespace flatproof

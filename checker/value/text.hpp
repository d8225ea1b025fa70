#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "value/bytes.hpp"

// All text inside flatproof is UTF-8. These functions also survive invalid bytes, since findings
// must be able to show a damaged row.
namespace flatproof {

inline constexpr char32_t kInvalidCharacter = 0x110000;

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_continuation(char c) { return (to_byte(c) & 0xC0U) == 0x80; }

/// The white space characters, as the inside of a pattern's brackets.
inline constexpr std::string_view kSpaces =
    R"(\t-\r \x85\xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000})";

/// 1 for the first bytes of the white space characters.
inline constexpr auto kSpaceStarts = [] {
  std::array<std::uint8_t, 256> starts{};
  for (const char start : std::string_view("\t\n\v\f\r \xC2\xE1\xE2\xE3"))
    starts[to_byte(start)] = 1;
  return starts;
}();

/// A quick filter for `is_blank`: false for the first byte of nearly every real value.
[[nodiscard]] inline bool may_start_space(char c) { return kSpaceStarts[to_byte(c)] != 0; }

/// Removes and returns the first character; an invalid byte gives `kInvalidCharacter`.
char32_t take_character(std::string_view& text);

/// The reverse of `take_character`.
inline void append_character(std::string& text, char32_t character) {
  if (character < 0x80) [[likely]] {
    return text.push_back(static_cast<char>(character));
  }
  unsigned more = character < 0x800 ? 1 : (character < 0x10000 ? 2 : 3);
  text += static_cast<char>((0xFF80U >> more) | (character >> (6 * more)));
  while (more-- > 0) text += static_cast<char>(0x80U | ((character >> (6 * more)) & 0x3FU));
}

[[nodiscard]] bool is_ascii(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

/// The offset of the first byte that is not valid UTF-8, or the size.
[[nodiscard]] std::size_t valid_utf8_size(std::string_view text);

[[nodiscard]] std::size_t count_characters(std::string_view text);

/// The first `count` characters, or all that there are.
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t count);

/// Without the Unicode white space at its ends.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Whether it has nothing else. The call is made for few values.
[[nodiscard]] inline bool is_blank(std::string_view text) {
  return text.empty() || (may_start_space(text[0]) && trim(text).empty());
}

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string to_upper(std::string_view text);
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);

/// `true`, `false`, `1` or `0`, in any letter case.
[[nodiscard]] std::optional<bool> parse_boolean(std::string_view text);

/// Safe for a terminal: control characters, invisible marks and invalid bytes become escapes.
[[nodiscard]] std::string printable(std::string_view text);

/// The terminal columns that printable text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

}  // namespace flatproof

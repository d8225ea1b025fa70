#include "value/text.hpp"

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <fmt/format.h>

namespace flatproof {
namespace {

bool is_space(char32_t c) {
  return (c >= 0x09 && c <= 0x0D) || c == 0x20 || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

/// Characters that move the cursor, reorder a line or cannot be seen.
bool is_unprintable(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0xA0) || c == 0xAD || c == 0x61C ||
         (c >= 0x200B && c <= 0x200F) || (c >= 0x2028 && c <= 0x202F) ||
         (c >= 0x2060 && c <= 0x206F) || c == 0xFEFF;
}

/// Puts the C library's Unicode tables in force, whatever locale the user has.
class UnicodeLocale {
 public:
  UnicodeLocale() : previous_(uselocale(tables())) {}
  ~UnicodeLocale() { uselocale(previous_); }
  UnicodeLocale(const UnicodeLocale&) = delete;
  UnicodeLocale& operator=(const UnicodeLocale&) = delete;

 private:
  static locale_t tables() {
    static auto* const loaded = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return loaded;
  }

  locale_t previous_;
};

std::string change_case(std::string_view text, std::wint_t (*change)(std::wint_t)) {
  const UnicodeLocale locale;
  std::string changed;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::wint_t character = change(take_character(text));
    std::array<char, 8> bytes{};
    std::mbstate_t state{};
    const std::size_t size = std::wcrtomb(bytes.data(), static_cast<wchar_t>(character), &state);
    const bool usable = character != kInvalidCharacter && size <= bytes.size();
    changed += usable ? std::string_view(bytes.data(), size)
                      : before.substr(0, before.size() - text.size());
  }
  return changed;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const std::uint8_t lead = to_byte(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;

  const auto more = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (more < 1 || more > 3 || more > text.size()) return kInvalidCharacter;
  char32_t character = lead & (0x3FU >> more);
  for (const char c : text.substr(0, more)) {
    if (!is_continuation(c)) return kInvalidCharacter;
    character = (character << 6U) | (to_byte(c) & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kSmallest{0, 0x80, 0x800, 0x10000};
  const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < kSmallest[more] || character > 0x10FFFF || surrogate) return kInvalidCharacter;
  text.remove_prefix(more);
  return character;
}

bool is_ascii(std::string_view text) {
  std::array<std::uint64_t, 8> seen{};
  for (; text.size() >= sizeof seen; text.remove_prefix(sizeof seen)) {
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i] |= load_word(&text[8 * i]);
  }
  std::uint64_t all = 0;
  for (const std::uint64_t word : seen) all |= word;
  for (; text.size() >= 8; text.remove_prefix(8)) all |= load_word(text.data());
  for (const char c : text) all |= to_byte(c);
  return (all & each_byte(0x80)) == 0;
}

std::size_t valid_utf8_size(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t offset = text.size() - rest.size();
    if (take_character(rest) == kInvalidCharacter) return offset;
  }
  return text.size();
}

std::size_t count_characters(std::string_view text) {
  // Most texts are a few words long, which is too short for a vector loop to pay.
  std::size_t count = text.size();
  for (; text.size() >= 8; text.remove_prefix(8)) {
    const std::uint64_t word = load_word(text.data());
    count -= (((word & ~(word << 1U) & each_byte(0x80)) >> 7U) * each_byte(1)) >> 56U;
  }
  for (const char c : text) count -= is_continuation(c) ? 1 : 0;
  return count;
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_character(rest);
  return text.substr(0, text.size() - rest.size());
}

std::string_view trim(std::string_view text) {
  const auto is_plain = [](char c) { return to_byte(c) < 0x80 && !may_start_space(c); };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  for (std::string_view rest = text; !rest.empty() && is_space(take_character(rest));) text = rest;
  std::size_t size = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (!is_space(take_character(rest))) size = text.size() - rest.size();
  }
  return text.substr(0, size);
}

std::string to_lower(std::string_view text) {
  return is_ascii(text) ? absl::AsciiStrToLower({text.data(), text.size()})
                        : change_case(text, std::towlower);
}

std::string to_upper(std::string_view text) {
  return is_ascii(text) ? absl::AsciiStrToUpper({text.data(), text.size()})
                        : change_case(text, std::towupper);
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  if (absl::EqualsIgnoreCase({left.data(), left.size()}, {right.data(), right.size()})) return true;
  return !is_ascii(left) && !is_ascii(right) && to_lower(left) == to_lower(right);
}

std::optional<bool> parse_boolean(std::string_view text) {
  if (text == "1" || equal_ignoring_case(text, "true")) return true;
  if (text == "0" || equal_ignoring_case(text, "false")) return false;
  return std::nullopt;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string(text);
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t c = take_character(text);
    if (c == '\t') {
      shown += "\\t";
    } else if (c == '\n') {
      shown += "\\n";
    } else if (c == '\r') {
      shown += "\\r";
    } else if (c == kInvalidCharacter || (c < 0x80 && is_unprintable(c))) {
      shown += fmt::format("\\x{:02X}", to_byte(before.front()));
    } else if (is_unprintable(c)) {
      shown += fmt::format("\\u{:04X}", static_cast<std::uint32_t>(c));
    } else {
      shown += before.substr(0, before.size() - text.size());
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  if (is_ascii(text)) return text.size();
  const UnicodeLocale locale;
  std::size_t width = 0;
  while (!text.empty()) {
    const int columns = wcwidth(static_cast<wchar_t>(take_character(text)));
    width += columns < 0 ? 1 : static_cast<std::size_t>(columns);
  }
  return width;
}

}  // namespace flatproof

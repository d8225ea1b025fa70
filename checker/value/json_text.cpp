#include "value/json_text.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof {

void append_json(std::string& out, std::string_view text) {
  static constexpr auto kPlain = [] {
    std::array<bool, 256> plain{};
    for (std::size_t c = 0x20; c < 0x7F; ++c) plain[c] = c != '"' && c != '\\';
    return plain;
  }();
  out += '"';
  while (true) {
    const auto* special = std::ranges::find_if_not(text, [](char c) { return kPlain[to_byte(c)]; });
    out.append(text.data(), static_cast<std::size_t>(special - text.data()));
    text = {special, text.end()};
    if (text.empty()) break;

    const char32_t c = take_character(text);
    if (const std::size_t index = std::u32string_view(U"\"\\\n\t").find(c);
        index != std::u32string_view::npos) {
      out += '\\';
      out += R"("\nt)"[index];
    } else if (c < 0xA0 || c == kInvalidCharacter) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", c < 0xA0 ? std::uint32_t{c} : 0xFFFDU);
    } else {
      out.append(special, text.data());
    }
  }
  out += '"';
}

std::string in_quotes(std::string_view text) {
  std::string quoted;
  append_json(quoted, text);
  return quoted;
}

}  // namespace flatproof

#include "infer/names.hpp"

#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "pattern/pattern.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

bool is_letter(std::string_view character) {
  static const pattern::Pattern letter(R"([\pL\pM])");
  return letter.matches(character);
}

}  // namespace

std::string snake_case(std::string_view words) {
  std::string name;
  bool starts_word = false;
  unsigned char before = ' ';
  for (std::string_view each; !(each = first_characters(words, 1)).empty();
       words.remove_prefix(each.size())) {
    const unsigned char c = to_byte(each[0]);
    starts_word |= absl::ascii_isupper(c) && absl::ascii_islower(before);
    before = c;
    if (c < 0x80 ? !absl::ascii_isalnum(c) : !is_utf8(each) || !is_letter(each)) {
      starts_word = true;
      continue;
    }
    if (std::exchange(starts_word, false) && !name.empty()) name += '_';
    name += to_lower(each);
  }
  return name;
}

std::string Namer::name(std::string_view wanted, std::string_view fallback) {
  std::string stem = snake_case(wanted);
  if (stem.empty()) stem = fallback;
  if (is_digit(stem[0])) stem = "n" + stem;
  std::string name = stem;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = fmt::format("{}_{}", stem, number);
  return name;
}

}  // namespace flatproof::infer

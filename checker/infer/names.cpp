#include "infer/names.hpp"

#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "value/text.hpp"

namespace flatproof::infer {

std::string snake_case(std::string_view words) {
  std::string name;
  bool starts_word = false;
  unsigned char before = ' ';
  for (const char each : words) {
    const unsigned char c = to_byte(each);
    starts_word |= absl::ascii_isupper(c) && absl::ascii_islower(before);
    before = c;
    if (!absl::ascii_isalnum(c)) {
      starts_word = true;
      continue;
    }
    if (std::exchange(starts_word, false) && !name.empty()) name += '_';
    name += absl::ascii_tolower(c);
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

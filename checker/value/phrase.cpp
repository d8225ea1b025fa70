#include "value/phrase.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof {
namespace {

constexpr std::size_t kLongestList = 24;
constexpr std::size_t kLongestName = 200;

/// Insertions, deletions, changes and swaps of neighbours that turn one text into the other.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string list_of_at_most(std::size_t most, const Names& names, std::string_view conjunction) {
  if (names.size() < 2) return names.empty() ? "" : names.front();
  const bool cut = names.size() > most;
  const std::size_t before_last = cut ? kLongestList / 2 : names.size() - 1;
  return fmt::format("{} {} {}", fmt::join(names.data(), names.data() + before_last, ", "),
                     conjunction,
                     cut ? counted(names.size() - before_last, "other") : names.back());
}

}  // namespace

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string listed(const Names& names, std::string_view conjunction) {
  return list_of_at_most(kLongestList, names, conjunction);
}

std::string toml_string(std::string_view text) {
  const bool is_literal = text.find_first_of("\"\\") != std::string_view::npos &&
                          !text.contains('\'') && printable(text) == text;
  if (is_literal) return fmt::format("'{}'", text);
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view rest = text;
    const char32_t character = take_character(text);
    const std::string shown = printable(rest.substr(0, rest.size() - text.size()));
    if (character == '"' || character == '\\') quoted += '\\';
    // TOML has no `\x`, and no way to write a byte that is no character.
    if (character == kInvalidCharacter) {
      quoted += "\\uFFFD";
    } else {
      quoted += shown.starts_with("\\x") ? "\\u00" + shown.substr(2) : shown;
    }
  }
  return quoted + '"';
}

bool has_word(std::string_view name, std::string_view words) {
  const std::string wanted = fmt::format(" {} ", words);
  std::string word;
  for (std::size_t i = 0; i <= name.size(); ++i) {
    const bool is_letter = i < name.size() && absl::ascii_isalpha(to_byte(name[i]));
    const bool starts_word = is_letter && i > 0 && absl::ascii_isupper(to_byte(name[i])) &&
                             absl::ascii_islower(to_byte(name[i - 1]));
    if ((!is_letter || starts_word) && !word.empty() &&
        wanted.contains(" " + std::exchange(word, {}) + " "))
      return true;
    if (is_letter) word += absl::ascii_tolower(to_byte(name[i]));
  }
  return false;
}

std::string nearest(std::string_view typed, const Names& names) {
  const std::string wanted = to_lower(typed.substr(0, kLongestName));
  std::string best;
  std::size_t best_distance = std::max<std::size_t>(wanted.size() / 3, 1) + 1;
  for (const std::string& name : names) {
    const std::size_t distance = edit_distance(wanted, to_lower(name.substr(0, kLongestName)));
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

std::string suggestion(std::string_view typed, const Names& names) {
  const std::string near = nearest(typed, names);
  if (!near.empty()) return fmt::format("did you mean `{}`?", near);
  // Long enough for all the keys of any part of a spec.
  return names.empty() ? "" : "expected " + list_of_at_most(2 * kLongestList, names, "or");
}

}  // namespace flatproof

#include "value/normalise.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof {
namespace {

constexpr Normalising kEverything{true, true, true};

bool may_follow_zero(char c) { return absl::ascii_isalnum(to_byte(c)); }

/// Only letters that pair off are folded, so that a normal form has at most two spellings a letter.
std::string folded(std::string_view character) {
  std::string lower = to_lower(character);
  return to_upper(lower) == character ? lower : std::string(character);
}

Names words_for(Normalising how, const std::array<const char*, 3>& words) {
  Names chosen;
  if (how.spaces) chosen.emplace_back(words[0]);
  if (how.letter_case) chosen.emplace_back(words[1]);
  if (how.zeros) chosen.emplace_back(words[2]);
  return chosen;
}

/// Of a key that may have several parts.
std::string normalised(std::string_view key, Normalising how) {
  std::string out;
  while (true) {
    const std::size_t end = key.find(kKeySeparator);
    append_normalised(out, key.substr(0, end), how);
    if (end == std::string_view::npos) return out;
    out += kKeySeparator;
    key.remove_prefix(end + 1);
  }
}

}  // namespace

std::string describe(Normalising how) {
  return listed(words_for(how, {"spaces around it", "letter case", "leading zeros"}), "and");
}

std::string spelled(Normalising how) {
  return fmt::format("[{}]",
                     fmt::join(words_for(how, {R"("spaces")", R"("case")", R"("zeros")"}), ", "));
}

void append_normalised(std::string& out, std::string_view text, Normalising how) {
  if (how.spaces) text = trim(text);
  while (how.zeros && text.size() > 1 && text[0] == '0' && may_follow_zero(text[1]))
    text.remove_prefix(1);
  if (!how.letter_case) {
    out += text;
    return;
  }
  for (std::size_t size = 1; !text.empty(); text.remove_prefix(size)) {
    size = to_byte(text[0]) < 0x80 ? 1 : first_characters(text, 1).size();
    if (size == 1) {
      out += absl::ascii_tolower(to_byte(text[0]));
    } else {
      out += folded(text.substr(0, size));
    }
  }
}

std::string pattern_of_spellings(const Names& normal_forms, Normalising how) {
  const auto escaped = [](std::string_view character) {
    return fmt::format(R"(\x{{{:x}}})", std::uint32_t{take_character(character)});
  };
  Names options;
  for (std::string_view form : normal_forms) {
    std::string& option = options.emplace_back(how.zeros && may_follow_zero(form[0]) ? "0*" : "");
    for (std::string_view character; !form.empty(); form.remove_prefix(character.size())) {
      const std::string upper = to_upper(character = first_characters(form, 1));
      const bool has_twin = how.letter_case && folded(upper) == character;
      option += fmt::format("[{}{}]", escaped(character), has_twin ? escaped(upper) : "");
    }
  }
  return fmt::format("{0}(?:{1}){0}", how.spaces ? fmt::format("[{}]*", kSpaces) : "",
                     fmt::join(options, "|"));
}

std::optional<Normalising> NearMisses::explain(std::string_view key) const {
  std::call_once(built_, [&] {
    Index& index = index_.emplace();
    for (std::string& listed : list_keys_()) {
      const std::string text = normalised(listed, kEverything);
      const Key loose(text);
      const std::uint32_t id = index.loose.insert(loose, loose.hash());
      if (id == index.listed.size()) {
        index.listed.push_back(std::move(listed));
      } else if (listed < index.listed[id]) {  // so that the order of the keys does not matter
        index.listed[id] = std::move(listed);
      }
    }
  });
  const std::string text = normalised(key, kEverything);
  const Key loose(text);
  const std::uint32_t id = index_->loose.find(loose, loose.hash());
  if (id == KeyTable::kAbsent) return std::nullopt;

  Normalising least = kEverything;
  for (bool* each : {&least.zeros, &least.letter_case, &least.spaces}) {
    *each = false;
    if (normalised(key, least) != normalised(index_->listed[id], least)) *each = true;
  }
  return least;
}

}  // namespace flatproof

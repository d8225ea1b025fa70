#include "logic/map_claims.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof::logic {
namespace {

/// Past these, keys are known only in part.
constexpr std::size_t kMostSpelledOut = 2000;
constexpr std::size_t kMostCombinations = 100;

bool holds(const Term& atom, std::string_view text) {
  return atom.is_true_of(flatproof::is_blank(text) ? "" : text);
}

std::size_t digest_of(const Names& texts) {
  return std::hash<std::string>()(fmt::to_string(fmt::join(texts, "\xFF")));
}

}  // namespace

Claim MapClaims::is_blank() const {
  std::vector<Claim> parts;
  parts.reserve(key_.size());
  for (const Variable text : key_) parts.push_back(claims_.length(text, {0, 0}));
  return claims_.all(parts);
}

Claim MapClaims::is_spelling_of(Variable text, Names normal_forms) const {
  if (normal_forms[0].empty()) return claims_.length(text, {0, 0});
  const Normalising how = map_->normalising();
  std::ranges::sort(normal_forms);
  if (how.any() && normal_forms.size() <= kMostSpelledOut)
    return claims_.matches(text, pattern_of_spellings(normal_forms, how));
  const std::string name = fmt::format("keys {} {}", digest_of(normal_forms), spelled(how));
  return claims_.any({claims_.in(text, claims_.languages.listing(normal_forms), name),
                      how.any() ? claims_.in(text, nullptr, name) : claims_.no()});
}

Claim MapClaims::is_among(const std::function<bool(std::uint32_t)>& is_wanted) const {
  std::vector<std::uint32_t> entries;
  Names keys;
  for (std::uint32_t entry = 0; entry < map_->size(); ++entry) {
    if (!is_wanted(entry)) continue;
    entries.push_back(entry);
    keys.emplace_back(map_->key(entry).text());
  }
  if (keys.empty()) return claims_.no();
  if (key_.size() == 1) return is_spelling_of(key_[0], std::move(keys));

  std::ranges::sort(keys);
  if (keys.size() > kMostCombinations)
    return claims_.all({claims_.negation(is_blank()),
                        claims_.unknown(fmt::format("{} in keys {}", name_, digest_of(keys)))});
  std::ranges::sort(entries, {}, [&](std::uint32_t entry) { return map_->key(entry).text(); });
  std::vector<Claim> options;
  for (const std::uint32_t entry : entries) {
    const Names texts = map_->key_parts(entry);
    std::vector<Claim> parts(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) parts[i] = is_spelling_of(key_[i], {texts[i]});
    options.push_back(claims_.all(parts));
  }
  return claims_.any(options);
}

Claim MapClaims::misses() const {
  return claims_.negation(claims_.any({is_among([](std::uint32_t) { return true; }), is_blank()}));
}

Claim MapClaims::gives(std::uint32_t part, const Term& atom) const {
  const bool holds_of_blank = holds(atom, "");
  const bool holds_of_miss = defaults_.size() > 0 ? holds(atom, defaults_[part]) : holds_of_blank;
  // Only the keys that go the other way from a miss need listing.
  const Claim differs =
      claims_.any({is_among([&](std::uint32_t entry) {
                     return holds(atom, map_->value(entry, part)) != holds_of_miss;
                   }),
                   holds_of_blank != holds_of_miss ? is_blank() : claims_.no()});
  return holds_of_miss ? claims_.negation(differs) : differs;
}

}  // namespace flatproof::logic

#include "checks/other_spellings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "value/phrase.hpp"

namespace flatproof::checks {
namespace {

/// What differs, in words and in a layout's keys.
struct Changes {
  Names names;
  Names keys;

  Changes(const NumberFormat& own, const NumberFormat& other) {
    if (other.whole != own.whole) {
      names.emplace_back("a decimal point");
      keys.emplace_back("taking out `scale`");
    }
    if (other.currency != own.currency)
      add(other.currency == "%" ? "a percent sign" : "a currency", "currency", other.currency);
    if (other.sign != own.sign)
      add(other.sign == Sign::brackets ? "brackets for a minus" : "the sign at the end", "sign",
          kSignNames[std::to_underlying(other.sign)]);
    if (other.decimal_mark != own.decimal_mark)
      add(other.decimal_mark == ',' ? "decimal commas" : "decimal points", "decimal_mark",
          {&other.decimal_mark, 1});
    if (other.thousands_mark != own.thousands_mark)
      add("thousands separators", "thousands_mark", {&other.thousands_mark, 1});
  }

  void add(const char* name, const char* key, std::string_view value) {
    names.emplace_back(name);
    keys.push_back(fmt::format("{} = {}", key, toml_string(value)));
  }
};

std::string keys_for(const NumberFormat& own, const NumberFormat& other) {
  const Names keys = Changes(own, other).keys;
  return keys.size() == 2 ? fmt::format("{} with {}", keys[0], keys[1]) : listed(keys, "and");
}

}  // namespace

std::vector<NumberFormat> other_spellings(const NumberFormat& own,
                                          std::span<const std::string_view> texts) {
  const NumberFormat shown = as_shown_in(texts, own);
  std::vector<NumberFormat> others{shown};
  if (own.implied_places > 0) others.emplace_back(shown).whole = false;
  others.emplace_back(shown).sign = Sign::trailing;
  for (const char decimal : {own.decimal_mark, own.decimal_mark == '.' ? ',' : '.'}) {
    for (const char thousands : {own.thousands_mark, decimal == '.' ? ',' : '.', ' ', '\''}) {
      if (thousands == decimal) continue;
      NumberFormat& other = others.emplace_back(shown);
      other.decimal_mark = decimal;
      other.thousands_mark = thousands;
    }
  }
  std::erase(others, own);
  return others;
}

std::string difference(const NumberFormat& own, const NumberFormat& other) {
  return listed(Changes(own, other).names, "and");
}

std::string keys_that_fit(const NumberFormat& own, std::span<const NumberFormat> fitting,
                          std::string_view text) {
  const auto differs = std::ranges::find_if(fitting, [&](const NumberFormat& other) {
    return parse_number(text, other) != parse_number(text, fitting[0]);
  });
  const std::string first = keys_for(own, fitting[0]);
  return differs == fitting.end() ? first : fmt::format("{} or {}", first, keys_for(own, *differs));
}

}  // namespace flatproof::checks

#include "checks/near_miss.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace flatproof::checks {

Message near_miss(std::string_view text, const std::function<bool(std::string_view)>& accepts) {
  constexpr std::size_t kLongestCode = 40;
  constexpr std::size_t kMostZerosLost = 12;
  if (text.empty() || text.size() > kLongestCode) return {};
  if (accepts(trim(text))) return Message("it would pass without the spaces around it");

  const std::string upper = to_upper(text);
  const std::string lower = to_lower(text);
  const std::size_t first = first_characters(upper, 1).size();
  const std::string capitalised = upper.substr(0, first) + to_lower(upper.substr(first));
  if (upper != lower && (accepts(upper) || accepts(lower) || accepts(capitalised))) {
    return Message("only its letter case is wrong");
  }
  if (std::ranges::all_of(text, is_digit)) {
    for (std::size_t zeros = 1; zeros <= kMostZerosLost; ++zeros) {
      if (accepts(std::string(zeros, '0').append(text))) {
        return Message("it would pass with leading zeros, which a spreadsheet drops");
      }
    }
  }
  return {};
}

}  // namespace flatproof::checks

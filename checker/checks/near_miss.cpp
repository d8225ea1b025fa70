#include "checks/near_miss.hpp"

#include <algorithm>

#include "pattern/pattern.hpp"
#include "value/text.hpp"

namespace flatproof::checks {

namespace {

constexpr std::size_t kLongestCode = 40;

bool lost_zeros(std::string_view text, const Accepts& accepts) {
  constexpr std::size_t kMostZerosLost = 12;
  if (text.size() > kLongestCode || !std::ranges::all_of(text, is_digit)) return false;
  for (std::size_t zeros = 1; zeros <= kMostZerosLost; ++zeros) {
    if (accepts(std::string(zeros, '0').append(text))) return true;
  }
  return false;
}

}  // namespace

bool is_spreadsheet_exponent(std::string_view text) {
  if (text.size() <= 4 || text[text.size() - 3] != '+') return false;
  static const pattern::Pattern exponent(R"(\d([.,]\d+)?[Ee]\+\d\d)");
  return exponent.matches(text);
}

std::optional<Habit> spreadsheet_habit(const std::string& column, const Sample& sample,
                                       const Accepts& accepts) {
  const Message help(
      "export the column as text, or do not open the file in a spreadsheet on the way");
  if (std::ranges::count_if(sample.failing, is_spreadsheet_exponent) >= 2) {
    return Habit{
        {Message("a spreadsheet has rewritten {} as numbers like 1.2E+11, and digits are lost",
                 column),
         help},
        is_spreadsheet_exponent};
  }
  const auto stripped = [accepts](std::string_view text) { return lost_zeros(text, accepts); };
  const auto has_zero = [](std::string_view text) { return text.starts_with('0'); };
  if (sample.is_explained_by(stripped) && std::ranges::none_of(sample.passing, has_zero) &&
      std::ranges::none_of(sample.failing, has_zero)) {
    return Habit{
        {Message("{} has lost its leading zeros, as it does in a spreadsheet", column), help},
        stripped};
  }
  return std::nullopt;
}

Message near_miss(std::string_view text, const Accepts& accepts) {
  if (is_spreadsheet_exponent(text))
    return Message("a spreadsheet has rewritten it, and digits are lost");
  if (text.empty() || text.size() > kLongestCode) return {};
  if (accepts(trim(text))) return Message("it would pass without the spaces around it");

  const std::string upper = to_upper(text);
  const std::string lower = to_lower(text);
  const std::size_t first = first_characters(upper, 1).size();
  const std::string capitalised = upper.substr(0, first) + to_lower(upper.substr(first));
  if (upper != lower && (accepts(upper) || accepts(lower) || accepts(capitalised))) {
    return Message("only its letter case is wrong");
  }
  return lost_zeros(text, accepts)
             ? Message("it would pass with leading zeros, which a spreadsheet drops")
             : Message();
}

Message near_miss(std::optional<Normalising> difference) {
  return difference
             ? Message("it differs from one that is listed only in {}", describe(*difference))
             : Message();
}

}  // namespace flatproof::checks

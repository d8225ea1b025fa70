#include <algorithm>

#include "infer/types.hpp"
#include "pattern/pattern.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr std::string_view kSecrets =
    "ssn sin nino tin ein tfn social passport licence license birth dob birthdate birthday salary "
    "wage wages compensation gross net iban routing aba bsb transit card email mail phone mobile "
    "fax address street surname firstname lastname fullname forename gender sex ethnicity "
    "religion disability password payee beneficiary geburtsdatum nachname vorname gehalt naissance "
    "salaire apellido";
constexpr std::string_view kThings =
    "company org organization organisation file department dept bank product item plan table field "
    "column project center centre batch account ledger job position city country state";

bool has_sensitive_name(std::string_view name) {
  const auto has = [&](std::string_view words) { return has_word(name, words); };
  return has(kSecrets) || (has("name") && (!has(kThings) || has("holder"))) ||
         (has("account acct") && !has("ledger gl type set") && !(has("g") && has("l"))) ||
         (has("tax national") && has("id no number")) || (has("pay hourly") && has("rate"));
}

bool has_sensitive_values(const Column& column, const std::vector<std::string_view>& values) {
  // Identity, phone, account and card numbers, e-mail addresses, IBANs and street addresses.
  static const pattern::Pattern secret(
      R"(\d{3}-\d{2}-\d{4}|\+?[ (]*\d[\d ()]*[- ]\d{3,4}[- ]\d{3,4}|[^@ ]+@[^@ ]+\.[^@ ]+|)"
      R"([A-Z]{2}\d{2}[A-Z\d ]{11,34}|[A-Z]{2}\d{6}[A-D]|\d{4}([ -]\d{4}){3}|\d{1,5} +\pL.* \pL.*)");
  static const pattern::Pattern long_number(R"(\d{8,19})");
  static const pattern::Pattern personal_name(R"(\p{Lu}[\pL'.-]+(,? \pL[\pL'.-]*){0,3})");
  const auto mostly = [&](const auto& test) {
    return static_cast<std::size_t>(std::ranges::count_if(values, test)) * 2 > values.size();
  };
  const auto mostly_match = [&](const pattern::Pattern& pattern) {
    return mostly([&](std::string_view value) { return pattern.matches(value); });
  };
  if (column.date) {
    const Moment long_ago = *DateFormat().parse("2000-01-01");
    return column.heading.empty() && mostly([&](auto value) {
             return column.date->parse(value).value_or(long_ago) < long_ago;
           });
  }
  if (column.type != spec::ColumnType::text) return false;
  if (mostly_match(secret)) return true;
  if (!column.heading.empty() &&
      !has_word(column.heading, "employee worker person manager member customer"))
    return mostly([](auto value) { return value.size() == 9; }) && mostly_match(long_number);
  // With no name to go by, only codes are surely no one's name.
  const bool is_code = std::ranges::all_of(
      values, [](auto value) { return value.size() <= 4 && value == to_upper(value); });
  return mostly_match(long_number) ||
         (!is_code && values.size() > 1 && mostly_match(personal_name));
}

}  // namespace

bool looks_sensitive(const Column& column, std::span<const std::string_view> fields) {
  constexpr std::size_t kMostValues = 200;
  if (has_sensitive_name(column.heading) || to_lower(column.notes).contains("last, first"))
    return true;
  Names spelled;  // a fixed-width row's units are not UTF-8
  for (const std::string_view field : fields) {
    if (is_blank(field) || spelled.size() == kMostValues) continue;
    std::ranges::replace_if(
        spelled.emplace_back(trim(field)), [](char c) { return to_byte(c) >= 0x80; }, 'X');
  }
  return has_sensitive_values(column, {spelled.begin(), spelled.end()});
}

}  // namespace flatproof::infer

#include "logic/spellings.hpp"

#include "logic/solver.hpp"
#include "spec/expression.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"

namespace flatproof::tests {
namespace {

bool is_true_of(logic::Claims& claims, logic::Claim claim, const std::string& text) {
  return solve(claims, {claim},
               {[&](logic::Variable) { return std::optional<std::string_view>(text); }})
      .found();
}

template <typename T>
bool compares(const T& value, unsigned outcomes, const T& bound) {
  const unsigned not_less = value == bound ? spec::Expression::kEqual : spec::Expression::kGreater;
  return (outcomes & (value < bound ? spec::Expression::kLess : not_less)) != 0;
}

/// Each text is made of `pieces`. Returns how many were numbers.
int check_numbers(const std::function<void(NumberFormat&)>& adjust, const Names& pieces) {
  logic::Claims claims;
  const logic::Variable variable = claims.variable("text", claims.languages.matching(".*"));
  int numbers = 0;
  holds(fewer_if_sanitized(2000), [&] {
    NumberFormat format{.whole = *rc::gen::arbitrary<bool>(),
                        .decimal_mark = *rc::gen::element('.', ',')};
    format.implied_places = format.whole ? *between(0, 2) : 0;
    format.thousands_mark = *rc::gen::element('\0', ' ', format.decimal_mark == '.' ? ',' : '.');
    adjust(format);
    const Decimal bound =
        Decimal::of(*rc::gen::element(0, 1, -1, 10, 15, -15, 105, 1000, -1005), *between(0, 3));
    const auto outcomes = static_cast<unsigned>(*between(1, 6));
    const logic::Claim is_number = claims.matches(variable, logic::number_pattern(format));
    const logic::Claim relation = number_compares(claims, variable, format, outcomes, bound);
    for (const std::string& text :
         *rc::gen::container<std::vector<std::string>>(60, text_of(pieces, 0.06))) {
      const Decimal value = parse_number(text, format);
      RC_ASSERT(is_true_of(claims, is_number, text) == value.exact());
      if (!value.exact()) continue;
      ++numbers;
      RC_ASSERT(is_true_of(claims, relation, text) == compares(value, outcomes, bound));
      RC_ASSERT(parse_number(spell_number(value, format, 8).value(), format) == value);
    }
  });
  return numbers;
}

TEST_CASE("the language of numbers is what the parser reads, and compares as they do") {
  const auto any_sign = [](NumberFormat& format) {
    format.sign = static_cast<Sign>(*between(0, 5));
  };
  CHECK(check_numbers(any_sign, {"0", "0", "1", "1", "5", "000", "005", ".", ",", " ", "-", "+",
                                 "{", "E", "J", "}"}) > fewer_if_sanitized(10'000));
}

TEST_CASE("the language of money is what the parser reads, and compares as it does") {
  const auto as_money = [](NumberFormat& format) {
    format.sign = *rc::gen::element(Sign::leading, Sign::trailing, Sign::none, Sign::brackets);
    format.currency = *rc::gen::element("", "€", "R$");
  };
  CHECK(check_numbers(as_money, {"0", "1", "5", "005", ".", ",", " ", "\u00A0", "-", "(", ")", "(1",
                                 "5)", "€", "R$"}) > fewer_if_sanitized(5'000));
}

TEST_CASE("the language of dates is what the parser reads, and compares as they do") {
  logic::Claims claims;
  const logic::Variable variable = claims.variable("text", claims.languages.matching(".*"));
  holds(fewer_if_sanitized(600), [&] {
    const DateFormat format(*rc::gen::element("YYYY-MM-DD", "DDMMYY", "M/D/YYYY", "0YYDDD",
                                              "D MMM YYYY", "MM-DD", "YYYYMM",
                                              "DD.MM.YYYY H:MM:SS.FF", "HHMM"));
    const auto some_moment = [] {
      const std::string day =
          *rc::gen::element("1900-02-28", "1999-12-31", "2000-02-29", "2024-02-28", "2025-01-30",
                            "2068-12-31", "0004-02-28");
      return *DateFormat().parse(day) + Moment{*between(-2, 2)} * kSecondsPerDay +
             *rc::gen::element(0, 0, 3599, 86'399);
    };
    const Moment bound = some_moment();
    const auto outcomes = static_cast<unsigned>(*between(1, 6));
    const logic::Claim is_real = is_date(claims, variable, format);
    const logic::Claim relation = date_compares(claims, variable, format, outcomes, bound);
    for (int i = 0; i < 40; ++i) {
      std::string text = format.spell(some_moment());
      RC_ASSERT(format.parse(text).has_value());
      if (i % 2 == 1)
        text[*between(0, static_cast<int>(text.size()) - 1)] =
            *rc::gen::elementOf(std::string("0123469 "));
      const auto moment = format.parse(text);
      RC_ASSERT(is_true_of(claims, is_real, text) == moment.has_value());
      if (moment)
        RC_ASSERT(is_true_of(claims, relation, text) == compares(*moment, outcomes, bound));
    }
  });
  for (const char* text : {"2025-01-31T09:30", "2025-02-29T09:30", "2024-02-29T23:59:59.123+01:00",
                           "2025-01-31T24:00", "2025-01-31T09:30.5", "2025-01-31T09:30-0530",
                           "2025-01-31T09:30:00+25", "2025-01-31T09:30Z", "2025-01-31"}) {
    CHECK(is_true_of(claims, is_date(claims, variable, std::nullopt), text) ==
          parse_iso_datetime(text).has_value());
  }
}

TEST_CASE("the pattern of white space is what is blank") {
  logic::Languages languages;
  const logic::Language spaces = languages.matching("[" + std::string(kSpaces) + "]");
  int disagreements = 0;
  for (char32_t character = 0; character < 0xD800; ++character) {
    std::string text;
    append_character(text, character);
    disagreements += spaces->matches(text) == is_blank(text) ? 0 : 1;
  }
  CHECK(disagreements == 0);
}

}  // namespace
}  // namespace flatproof::tests

#include "value/number.hpp"

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

std::string spelled(const Decimal& number) {
  if (number.exact()) return to_string(number);
  return number.state == Decimal::State::unknown ? "unknown" : "overflow";
}

std::string read(std::string_view text, const NumberFormat& format = {}) {
  return spelled(parse_number(text, format));
}

Decimal n(std::string_view text) { return parse_number(text); }

TEST_CASE("numbers are read in each spelling") {
  CHECK(read("0012.50") == "12.50");
  CHECK(read("-.5") == "-0.5");
  CHECK(read("+7") == "7");
  for (const char* bad :
       {"", "-", ".", "5.", "1e5", "1,200.00", "12.3.4", "1 ", "--1", "1-", "٣"}) {
    CHECK(read(bad) == "unknown");
  }
  CHECK(read("125-", {.sign = Sign::trailing}) == "-125");
  CHECK(read("-125", {.sign = Sign::none}) == "unknown");
  CHECK(read("1.234,5", {.decimal_mark = ',', .thousands_mark = '.'}) == "1234.5");
  CHECK(read("12.34,5", {.decimal_mark = ',', .thousands_mark = '.'}) == "unknown");

  const NumberFormat cobol{.whole = true, .implied_places = 2, .sign = Sign::overpunch};
  CHECK(read("0000{", cobol) == "0.00");
  CHECK(read("0012J", cobol) == "-1.21");
  CHECK(read("0000009190}", cobol) == "-919.00");
  CHECK(read("12D", {.whole = true}) == "unknown");
  CHECK(read("1.25", cobol) == "unknown");
}

TEST_CASE("money is read as spreadsheets show it") {
  const NumberFormat dollars{.sign = Sign::brackets, .thousands_mark = ',', .currency = "$"};
  for (const char* text : {"$1,200.00", " $1,200.00 ", "$ 1200.00", "1,200.00"})
    CHECK(read(text, dollars) == "1200.00");
  for (const char* text : {"($35.10)", " $(35.10)", "(35.10)", "-$35.10", "$-35.10"})
    CHECK(read(text, dollars) == "-35.10");
  CHECK(read(" $-   ", dollars) == "0");
  for (const char* bad : {"$", "-", "()", "($)", "(-5)", "(5", "5)", "$$5", "$5$", "€5", "1$2"})
    CHECK(read(bad, dollars) == "unknown");

  const NumberFormat euros{.decimal_mark = ',', .thousands_mark = '.', .currency = "EUR"};
  CHECK(read("-1.200,5\u00A0EUR", euros) == "-1200.5");
  CHECK(read("(5)", euros) == "unknown");
  CHECK(spell_number(n("-35.10"), dollars, 9) == "(0035.10)");
}

TEST_CASE("arithmetic is exact, and overflow is never a wrap") {
  const std::string nines(38, '9');
  CHECK(spelled(n("0.1") + n("0.2")) == "0.3");
  CHECK(spelled(n("1.10") - n("2")) == "-0.90");
  CHECK(spelled(n("1.5") * n("-0.02")) == "-0.030");
  CHECK(spelled(n("1") / n("8")) == "0.125");
  CHECK(spelled(n("-2") / n("3")) == "-0.666666666666666666");
  CHECK(spelled(n("-7.5") % n("2")) == "-1.5");
  CHECK(spelled(round(n("-2.345"), 2, Rounding::half_away_from_zero)) == "-2.35");
  CHECK(spelled(round(n("-2.1"), 0, Rounding::down)) == "-3");
  CHECK(spelled(round(n("2.1"), 0, Rounding::up)) == "3");
  CHECK(read(nines) == nines);
  CHECK(read(nines + "00") == "overflow");
  CHECK(spelled(n(nines) + n(nines)) == "overflow");
  CHECK(spelled(n(nines) + n("0.1")) == "overflow");
  CHECK(spelled(n(nines) * n("2")) == "overflow");
  CHECK(spelled(Decimal::overflow() + Decimal::unknown()) == "unknown");
  CHECK(n("1.50") == n("1.5"));
  CHECK(n(nines) > n("0.5"));
  CHECK(n("0.5") > -n(nines));
}

TEST_CASE("a column of numbers is read as each would be alone") {
  holds(2000, [] {
    const auto texts = *rc::gen::scale(
        0.2,
        rc::gen::container<std::vector<std::string>>(text_of(
            {"0", "1", "9", "27", "5083", "99999", ".", ".", "-", "+", ",", "/", ":", "J", "\xB0"},
            0.4)));
    const NumberFormat format{.whole = *rc::gen::arbitrary<bool>(),
                              .sign = static_cast<Sign>(*between(0, 3)),
                              .decimal_mark = *rc::gen::element('.', ',')};
    const Padded column(texts);
    std::vector<Decimal> numbers(column.cells().size());
    parse_numbers(column.cells(), format, numbers.data());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      RC_ASSERT(spelled(numbers[i]) == read(column.cells()[i].text(), format));
    }
  });
}

}  // namespace
}  // namespace flatproof::tests

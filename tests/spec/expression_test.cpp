#include <catch2/catch.hpp>

#include "spec/evaluate.hpp"
#include "spec/parse_expression.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

/// One row: n is 12.50, t is "Abc", d is a date, and the rest are blank or unreadable.
class Row : public spec::Scope {
 public:
  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override {
    static constexpr std::array kTexts{"001250", "Abc", "20240229", "", " ", "x"};
    return {&plan_.spec.table(0).columns[ref.column], kTexts.at(ref.column)};
  }
  [[nodiscard]] std::uint64_t row_number() const override { return 7; }
  [[nodiscard]] std::uint64_t sequence() const override { return 3; }

  [[nodiscard]] std::string value(const std::string& source, spec::Type type) const {
    try {
      const auto expression = parse_expression(spec::Node::of_text(source), type, plan_.spec, 0);
      spec::Scratch scratch;
      const spec::Value result = evaluate(expression, *this, scratch);
      if (result.failed()) return "failed";
      if (result.known()) return to_string(result, type);
      return result.state() == spec::Value::State::blank ? "blank" : "unknown";
    } catch (const Error& error) {
      return error.what();
    }
  }

 private:
  plan::Plan plan_ = plan_of(R"(format = "delimited"
    [[table]]
    name = "r"
    columns = [{ name = "n", type = "decimal", scale = 2 }, "t", { name = "d", type = "date", format = "YYYYMMDD" },
               { name = "no number", type = "integer" }, "no_text", { name = "bad", type = "integer" }])");
};

void check_all(spec::Type type, const std::vector<std::pair<std::string, std::string>>& cases) {
  const Row row;
  for (const auto& [source, expected] : cases) {
    INFO(source);
    CHECK(row.value(source, type) == expected);
  }
}

TEST_CASE("expressions compute numbers") {
  check_all(spec::Type::number, {{"1 + 2 * 3 - -4", "11"},
                                 {"(1 + 2) * r.n", "37.50"},
                                 {"10 - 2 - 3", "5"},
                                 {"7 % 4 / 2", "1.5"},
                                 {"round(n / 3, 2)", "4.17"},
                                 {"floor(n) + ceil(n) + round(n)", "38"},
                                 {"max(min(n, 3), abs(-2))", "3"},
                                 {"d - '2024-02-01'", "28"},
                                 {"year(d) + month(d) + day(d + 1)", "2027"},
                                 {"length('né')", "2"},
                                 {"check_digit('23138010', '371')", "4"},
                                 {"weighted_sum('123', '21')", "10"},
                                 {"luhn_digit('7992739871')", "3"},
                                 {"mod97('WEST12345698765432GB82')", "1"},
                                 {"row_number() * sequence()", "21"},
                                 {"number(' 4.5')", "4.5"},
                                 {"`no number` + 1", "blank"},
                                 {"coalesce(`no number`, 0)", "0"},
                                 {"if(`no number` > 0, 1, 2)", "2"},
                                 {"if(n > 0, 1, 1 / 0)", "1"},
                                 {"n / 0", "failed"},
                                 {"number(t)", "failed"},
                                 {"bad + 1 / 0", "unknown"},
                                 {"99999999999999999999 * 99999999999999999999", "failed"}});
}

TEST_CASE("expressions compute text and conditions") {
  check_all(spec::Type::text, {{"upper(t) + lower(t) + 'it''s'", "ABCabcit's"},
                               {"text(n) + text(n + 0)", "00125012.50"},
                               {"left(t, 2) + right(t, 9) + part('aébc', 2, 3)", "AbAbcéb"},
                               {"text(d + 1)", "2024-03-01"},
                               {"coalesce(no_text, trim(' x '))", "x"}});
  check_all(
      spec::Type::boolean,
      {{"n = 12.5 AND t <> 'abc'", "true"},
       {"not n > 1 or false", "false"},
       {"t in ('x', 'Abc')", "true"},
       {"n not in [1, 12.5]", "false"},
       {"d > '2024-01-31' and d <= '2024-02-29'", "true"},
       {"'ab' < 'b' and 'ab' < 'ba'", "true"},
       {"matches(t, '[A-Z]b.') and contains(t, 'bc') and starts_with(t, 'A') and ends_with(t, 'c')",
        "true"},
       {"no_text = '' and blank(no_text) and filled(n)", "true"},
       {"`no number` > 0", "blank"},
       {"`no number` > 0 or true", "true"},
       {"`no number` > 0 and false", "false"},
       {"bad > 0 and true", "unknown"}});
}

TEST_CASE("expressions are type-checked") {
  check_all(spec::Type::boolean,
            {{"n", "expected a condition, but found a number"},
             {"n = t", "expected a number, but found text"},
             {"t * 2 > 1", "`*` cannot take text and a number"},
             {"d > '2023-02-29'", "'2023-02-29' is not a date"},
             {"nn > 1", "table `r` has no column `nn`"},
             {"lenght(t) > 1", "unknown function `lenght`"},
             {"sum(r.t) > 1", "expected a number, but found text"},
             {"sum(r.n + count(r)) > 1", "a count or a sum cannot hold another"},
             {"n >", "expected a value, but found the end"},
             {"n > 1 1", "expected an operator or the end, but found `1`"},
             {"t = 'a", "this quote is never closed"},
             {"if(true, 1)", "`if` takes 3 arguments"},
             {std::string(5000, '(') + "true", "the expression is more than 200 levels deep"}});
}

}  // namespace
}  // namespace flatproof::tests

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "analyze/diff.hpp"
#include "compose/placed_row.hpp"
#include "plan/table_logic.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/random.hpp"

namespace flatproof::tests {
namespace {

std::string some_spec(Random& random) {
  static const Names values{"{ A = 'x', b = 'yy', 7 = '' }", "{ A = 'x', b = 'x' }",
                            "{ A = 'yy', 07 = 'x', C = 'zzz' }"};
  static const Names missing{"", ", default = 'x'", ", default = ''", ", missing = 'skip'"};
  static const Names ways{"", "", ", normalise = 'case'", ", normalise = ['zeros', 'spaces']"};
  static const Names rules{"check = 'REQUIRED'",
                           "check = 'MAX_SIZE', parameter = 1",
                           "check = 'IN_LIST', parameter = ['yy']",
                           "check = 'DEPENDENT_FIELD_NULL', parameter = 'other'",
                           R"(check = 'ASSERT', parameter = "filled(other) or name != 'x'")",
                           R"(check = 'REQUIRED', when = "other = 'A'")"};
  const auto draws =
      std::array{random.pick(values), random.pick(missing), random.pick(ways), random.pick(rules)};
  return fmt::format(
      "format = 'delimited'\nkeep_empty_rows = true\ntable = [{{ name = 't', columns = ['code', "
      "'other'] }}]\n"
      "derive = [{{ key = 'code', column = 'name', values = {}{}{} }}]\nrule = [{{ column = "
      "'name', {} }}]\n",
      draws[0], draws[1], draws[2], draws[3]);
}

TEST_CASE(
    "what is claimed of a mapped column is what the engine finds, in batches and by the row") {
  for (int seed = 0; seed < fewer_if_sanitized(400); ++seed) {
    Random random(seed);
    const std::string text = some_spec(random);
    const plan::Plan plan = plan_of(text);
    logic::Claims claims;
    plan::TableLogic logic(claims, plan, 0);
    for (const std::string code : {"", "A", "a", "b", "B", " A", "7", "07", "007 ", "C", "Q"}) {
      for (const std::string other : {"", "A"}) {
        const Checked checked = check(plan, {fmt::format("{},{}\n", code, other)});
        const compose::PlacedRow row{{.fields = {code, other}}};
        const auto known = [&](logic::Variable each) {
          const auto field = logic.row.field_of(each);
          return field ? std::optional<std::string_view>(row.row.fields[field->column])
                       : std::nullopt;
        };
        for (const plan::Demand& demand : logic.demands) {
          INFO(text << code << "," << other << ": " << demand.rule->code->name);
          const bool fails = checked.summary.by_kind[demand.rule - plan.rules.data()] > 0;
          CHECK(compose::fails(*demand.rule, compose::RowScope(plan, row)) == fails);
          CHECK(solve(claims, {demand.claim}, {known}).is_impossible() == fails);
        }
      }
    }
  }
}

TEST_CASE("diff calls two maps the same only if every row gives the same") {
  const Sandbox sandbox;
  write_file("rows", "A,\na,\nb,A\nB,\n A,\n7,A\n07,\n007 ,\nC,\nQ,A\n,\n,A\n");
  const auto outcome = [](const std::string& spec) {
    write_file("spec.toml", "version = 1\n" + spec);
    const Outcome converted =
        run({"convert", "spec.toml", "rows", "--to", "csv", "--max-findings", "0"});
    return converted.out + converted.err;
  };
  int same = 0;
  for (int seed = 0; seed < fewer_if_sanitized(3000); ++seed) {
    Random random(seed);
    const std::string old = some_spec(random);
    const std::string now = some_spec(random);
    if (!analyze::diff(plan_of(old), plan_of(now)).empty()) continue;
    INFO(old << now);
    CHECK(outcome(old) == outcome(now));
    ++same;
  }
  CHECK(same >= fewer_if_sanitized(10));
}

}  // namespace

}  // namespace flatproof::tests

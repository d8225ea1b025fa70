#include <fmt/format.h>

#include "checks/codes.hpp"
#include "checks/converted.hpp"
#include "checks/no_match.hpp"
#include "logic/spellings.hpp"
#include "pattern/pattern.hpp"

namespace flatproof::checks {
namespace {

using Kind = spec::Target::Kind;

class Build : public ConvertedTest {
 public:
  explicit Build(const Binding& binding)
      : ConvertedTest(binding),
        column_(conversion().column()),
        format_(column_ ? binding.column().number : NumberFormat()) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    if (conversion().when || !(copies_text() || copies_number()))
      return ConvertedTest::find_failures(rows, failures);
    if (copies_text())
      return target().text_pattern().find_mismatches(rows.filled(*column_), failures);
    const auto numbers = rows.numbers(*column_, format_);
    const auto cells = rows.filled(*column_);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i].state != Decimal::State::unknown &&
          (cells[i].size > spec::kLongestNumber || !target().holds(numbers[i])))
        failures.push_back(cells[i].row);
    }
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    logic::Claims& claims = row.claims();
    if (copies_text())
      return row.unless_blank(*column_, row.matches(*column_, target().text_pattern().source()));
    if (copies_number())
      return row.unless_blank(*column_, claim_of_number(claims, row.variable(*column_)));
    if (conversion().id_types.empty()) return ConvertedTest::claim(row);
    // One plain entry is known to pass.
    const std::string entry =
        fmt::format(R"((?:{})=[\w.-]+)", fmt::join(conversion().id_types, "|"));
    return claims.any({row.matches(*column_, entry), ConvertedTest::claim(row)});
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    spec::Scratch scratch;
    return {Message("{} {}", subject(row), convert(conversion(), row, scratch).problem)};
  }

 private:
  [[nodiscard]] const spec::Target& target() const { return conversion().target; }

  [[nodiscard]] bool copies_text() const {
    return column_ && conversion().value.type == spec::Type::text && target().takes_text() &&
           conversion().id_types.empty();
  }
  [[nodiscard]] bool copies_number() const { return column_ && target().kind == Kind::decimal; }

  [[nodiscard]] logic::Claim claim_of_number(logic::Claims& claims, logic::Variable text) const {
    constexpr unsigned kAtLeast = spec::Expression::kEqual | spec::Expression::kGreater;
    const logic::Claim is_number = claims.matches(text, logic::number_pattern(format_));
    const logic::Claim fits = claims.all(
        {is_number, claims.length(text, {0, spec::kLongestNumber}),
         number_fits(claims, text, format_, target().digits, target().places),
         target().least ? number_compares(claims, text, format_, kAtLeast, *target().least)
                        : claims.yes()});
    return claims.any({fits, claims.negation(is_number)});
  }

  /// A column that is not of its type has a finding of its own.
  [[nodiscard]] bool objects_to(const spec::Converted& value) const override {
    return !value.problem.empty() && (value.is_of_type || !column_);
  }

  [[nodiscard]] Names demand() const override {
    Names all = conversion().id_types.empty() ? target().allowed : conversion().id_types;
    all.push_back(fmt::format("{} {}", spec::describe(target()), conversion().needs_entry));
    return all;
  }

  std::optional<ColumnId> column_;
  NumberFormat format_;
};

}  // namespace

extern const Check kBuild{
    .code = codes::kBuild,
    .subject = Subject::each_column,
    .parameter = "",
    .bind =
        [](const Binding& binding) {
          return binding.rule.derivation ? bind_derivation(binding) : bind<Build>(binding);
        },
    .is_implied = true,
};

}  // namespace flatproof::checks

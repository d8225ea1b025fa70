#include "checks/check.hpp"
#include "checks/near_miss.hpp"
#include "pattern/pattern.hpp"
#include "spec/read_value.hpp"

namespace flatproof::checks {
namespace {

class Regex : public ColumnTest {
 public:
  explicit Regex(const Binding& binding)
      : ColumnTest(binding), pattern_(spec::read_pattern(binding.parameter())) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    pattern_->find_mismatches(rows.filled(column()), failures);
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.matches(text, pattern_->source());
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    return {Message("{} `{}` does not match the pattern {}", name(), field(row).datum(),
                    pattern_->source()),
            near_miss(field(row).text, [&](auto text) { return pattern_->matches(text); })};
  }

  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override {
    return spreadsheet_habit(name(), sample, [this](auto text) { return pattern_->matches(text); });
  }

 private:
  std::shared_ptr<const pattern::Pattern> pattern_;
};

}  // namespace

extern const Check kRegex{
    .code =
        {"REGEX", "a value does not match its pattern",
         "The whole value must match, so the pattern needs no ^ or $. The syntax is RE2's. In "
         "TOML, single quotes keep a backslash as it is. A column's `pattern` is this same check."},
    .subject = Subject::each_column,
    .parameter = R"('W\d{8}')",
    .bind = bind<Regex>,
};

}  // namespace flatproof::checks

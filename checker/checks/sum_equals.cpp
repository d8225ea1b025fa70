#include "checks/comparison.hpp"

namespace flatproof::checks {
namespace {

class SumEquals : public Comparison {
 public:
  explicit SumEquals(const Binding& binding) {
    const spec::Node parameter = spec::structured(binding.parameter());
    parameter.allow_only({"table", "column", "value"});
    compare(sum_of(binding, parameter, "column"), "=",
            {.number = parameter.get("value").decimal()});
    column_ = parameter.get("column").scalar;
  }

 private:
  [[nodiscard]] Message disagreement(const Decimal& sum, const Decimal& wanted) const override {
    return Message("{} adds up to {}; it must add up to {}", column_, shown(sum),
                   to_string(wanted));
  }

  std::string column_;
};

}  // namespace

extern const Check kSumEquals{
    .code = {"SUM_EQUALS", "a record's child rows do not add up to the stated value",
             "Over the record's child rows, the column must add up to exactly `value`. To compare "
             "with a column of the record, use ASSERT with `total = sum(line.amount)`."},
    .subject = Subject::label,
    .parameter = R"({ table = "line", column = "percent", value = 100 })",
    .bind = bind<SumEquals>,
};

}  // namespace flatproof::checks

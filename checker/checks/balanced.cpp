#include "checks/comparison.hpp"

namespace flatproof::checks {
namespace {

class Balanced : public Comparison {
 public:
  explicit Balanced(const Binding& binding) {
    const spec::Node parameter = spec::structured(binding.parameter());
    parameter.allow_only({"table", "debit", "credit"});
    compare(sum_of(binding, parameter, "debit"), "=", sum_of(binding, parameter, "credit"));
  }

 private:
  [[nodiscard]] Message disagreement(const Decimal& debits, const Decimal& credits) const override {
    return Message("debits are {} and credits are {}, out of balance by {}", shown(debits),
                   shown(credits), shown(abs(debits - credits)));
  }
};

}  // namespace

extern const Check kBalanced{
    .code =
        {"BALANCED", "a record's debits and credits differ",
         "Over the record's child rows, the two columns must add up to exactly the same. Blanks "
         "count as nothing. A record with an amount that cannot be read is not judged: that "
         "amount has a finding of its own."},
    .subject = Subject::label,
    .parameter = R"({ table = "line", debit = "debit", credit = "credit" })",
    .bind = bind<Balanced>,
};

}  // namespace flatproof::checks

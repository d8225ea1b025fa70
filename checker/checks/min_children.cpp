#include "checks/comparison.hpp"

namespace flatproof::checks {
namespace {

class MinChildren : public Comparison {
 public:
  explicit MinChildren(const Binding& binding) {
    const spec::Node parameter = spec::structured(binding.parameter());
    parameter.allow_only({"table", "min"});
    const spec::TableId table = child_table(binding, parameter);
    compare(spec::total_of({.table = table}),
            ">=", {.number = Decimal::of(parameter.get("min").integer(0, ~0U))});
    noun_ = binding.spec.table(table).name + " row";
  }

 private:
  [[nodiscard]] Message disagreement(const Decimal& count, const Decimal& least) const override {
    return Message("the record has {}; it needs at least {}",
                   counted(static_cast<std::uint64_t>(count.units), noun_), to_string(least));
  }

  std::string noun_;
};

}  // namespace

extern const Check kMinChildren{
    .code = {"MIN_CHILDREN", "a record has too few child rows",
             "The record needs at least `min` rows of the child table. Rows with errors count."},
    .subject = Subject::label,
    .parameter = R"({ table = "line", min = 2 })",
    .bind = bind<MinChildren>,
};

}  // namespace flatproof::checks

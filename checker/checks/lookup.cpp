#include "checks/converted.hpp"
#include "checks/listed_values.hpp"

namespace flatproof::checks {
namespace {

class LookupOfConverted : public ConvertedTest {
 public:
  LookupOfConverted(const Binding& binding, ListedValues values)
      : ConvertedTest(binding), values_(std::move(values)) {}

  [[nodiscard]] Wording describe(const Scope& row) const override {
    spec::Scratch scratch;
    return {Message("{} is not {}", subject(row), values_.description),
            values_.why_missed(convert(conversion(), row, scratch).text)};
  }

 private:
  [[nodiscard]] bool objects_to(const spec::Converted& value) const override {
    return !value.text.empty() && !values_.holds(value.text);
  }
  [[nodiscard]] Names demand() const override { return values_.set->sorted(); }

  ListedValues values_;
};

std::unique_ptr<Test> bind_lookup(const Binding& binding) {
  const spec::Node parameter = spec::structured(binding.parameter());
  parameter.allow_only({"view", "column"});
  ListedValues values = values_in_extract(binding, parameter);
  if (binding.rule.conversion)
    return std::make_unique<LookupOfConverted>(binding, std::move(values));
  return std::make_unique<Membership>(binding, std::move(values));
}

}  // namespace

extern const Check kLookup{
    .code =
        {"LOOKUP", "a value is not in its extract",
         "The text must be in a column of an extract, letter case included. If the value is new "
         "in the tenant, refresh the extract. `view = { prefix, suffix }` names the extract "
         "PREFIX_SUFFIX."},
    .subject = Subject::each_column,
    .parameter = R"({ view = "cost_centers", column = "cost_center" })",
    .bind = bind_lookup,
};

}  // namespace flatproof::checks

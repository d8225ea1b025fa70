#include "checks/listed_values.hpp"

namespace flatproof::checks {
namespace {

std::unique_ptr<Test> bind_lookup(const Binding& binding) {
  const spec::Node parameter = spec::structured(binding.parameter());
  parameter.allow_only({"view", "column"});
  return std::make_unique<Membership>(binding, values_in_extract(binding, parameter));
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

#include "checks/listed_values.hpp"

namespace flatproof::checks {
namespace {

std::unique_ptr<Test> bind_in_list(const Binding& binding) {
  return std::make_unique<Membership>(binding, values_in_list(binding));
}

}  // namespace

extern const Check kInList{
    .code = {"IN_LIST", "a value is not in its list",
             "The text must equal one of the list's entries, letter case included. A column's "
             "`one_of` is this same check."},
    .subject = Subject::each_column,
    .parameter = R"(["Regular", "Temporary"])",
    .bind = bind_in_list,
};

}  // namespace flatproof::checks

#include "checks/listed_values.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

class Entitlement : public Membership {
 public:
  explicit Entitlement(const Binding& binding) : Membership(binding, allowed_scopes(binding)) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    Membership::find_failures(rows, failures);
    const RowList blank = rows.blank_among(rows.all(), column());
    failures.insert(failures.end(), blank.begin(), blank.end());
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    return row.claims().all({row.filled(column()), Membership::claim(row)});
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    if (!is_blank(field(row).text)) return Membership::describe(row);
    return {Message("{} is blank, so the record has no scope that this load may touch", name())};
  }

 private:
  static ListedValues allowed_scopes(const Binding& binding) {
    ListedValues scopes = values_in_list(binding);
    scopes.description = "a scope that this load may touch: " + scopes.description;
    return scopes;
  }
};

}  // namespace

extern const Check kEntitlement{
    .code = {"ENTITLEMENT", "a record is outside the scopes that the rule set allows",
             "The record's scope column, such as its company, must hold one of the listed scopes. "
             "Unlike IN_LIST, a blank fails."},
    .subject = Subject::each_column,
    .parameter = R"(["US01", "CA01"])",
    .bind = bind<Entitlement>,
};

}  // namespace flatproof::checks

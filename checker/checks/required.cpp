#include "checks/check.hpp"

namespace flatproof::checks {
namespace {

class Required : public ColumnTest {
 public:
  explicit Required(const Binding& binding) : ColumnTest(binding) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    const RowList blank = rows.blank_among(rows.all(), column());
    failures.insert(failures.end(), blank.begin(), blank.end());
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    return row.filled(column());
  }

  [[nodiscard]] Wording describe(const Scope& /*row*/) const override {
    return {Message("{} is blank, but it is required", name())};
  }

  [[nodiscard]] std::string identity() const override { return "required"; }
};

}  // namespace

extern const Check kRequired{
    .code = {"REQUIRED", "a required field is blank",
             "A field is blank if it is empty or all white space. Zeros are not blank. A layout's "
             "`required = true` is this same check."},
    .subject = Subject::each_column,
    .parameter = "",
    .bind = bind<Required>,
};

}  // namespace flatproof::checks

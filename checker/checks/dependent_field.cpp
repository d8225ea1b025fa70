#include "checks/check.hpp"

namespace flatproof::checks {
namespace {

/// Where this column is filled, or where it is blank, another must be filled.
template <bool WhenFilled>
class Dependent : public ColumnTest {
 public:
  explicit Dependent(const Binding& binding)
      : ColumnTest(binding),
        other_(binding.spec.table(binding.rule.table).column_named(binding.parameter())),
        other_name_(binding.spec.table(binding.table).column(other_).name) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    RowList demanding;
    if constexpr (WhenFilled) {
      for (const Cell& cell : rows.filled(column())) demanding.push_back(cell.row);
    } else {
      demanding = rows.blank_among(rows.all(), column());
    }
    const RowList unmet = rows.blank_among(demanding, other_);
    failures.insert(failures.end(), unmet.begin(), unmet.end());
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    return row.claims().any(
        {row.filled(other_), WhenFilled ? row.blank(column()) : row.filled(column())});
  }

  [[nodiscard]] std::vector<ColumnId> other_columns() const override { return {other_}; }

  [[nodiscard]] Wording describe(const Scope& /*row*/) const override {
    return {WhenFilled
                ? Message("{} is filled, so {} must be too, but it is blank", name(), other_name_)
                : Message("{} may be blank only when {} is filled, but both are blank", name(),
                          other_name_)};
  }

 private:
  ColumnId other_;
  std::string other_name_;
};

}  // namespace

extern const Check kDependentFieldNonNull{
    .code = {"DEPENDENT_FIELD_NON_NULL", "a field is filled, but the one it needs is blank",
             "Wherever this column is filled, the column that the parameter names must be too."},
    .subject = Subject::each_column,
    .parameter = R"("currency")",
    .bind = bind<Dependent<true>>,
};

extern const Check kDependentFieldNull{
    .code = {"DEPENDENT_FIELD_NULL", "a field and its stand-in are both blank",
             "This column may be blank only where the column that the parameter names is filled."},
    .subject = Subject::each_column,
    .parameter = R"("credit")",
    .bind = bind<Dependent<false>>,
};

}  // namespace flatproof::checks

#include <algorithm>

#include "checks/check.hpp"

namespace flatproof::checks {
namespace {

class RequiredAny : public Test {
 public:
  explicit RequiredAny(const Binding& binding) {
    const spec::Table& table = binding.spec.table(binding.rule.table);
    columns_ = !binding.rule.parameter && binding.columns.size() > 1
                   ? binding.columns
                   : table.columns_named(spec::structured(binding.parameter()));
    for (const ColumnId column : columns_) names_.push_back(table.column(column).name);
  }

  void find_failures(Rows& rows, RowList& failures) const override {
    RowList blank(rows.all().begin(), rows.all().end());
    for (const ColumnId column : columns_) blank = rows.blank_among(blank, column);
    failures.insert(failures.end(), blank.begin(), blank.end());
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    std::vector<logic::Claim> options;
    options.reserve(columns_.size());
    for (const ColumnId column : columns_) options.push_back(row.filled(column));
    return row.claims().any(options);
  }

  [[nodiscard]] std::vector<ColumnId> other_columns() const override { return columns_; }

  [[nodiscard]] Wording describe(const Scope& /*row*/) const override {
    return {Message("one of {} must be filled, but all are blank", listed(names_, "or"))};
  }

 private:
  std::vector<ColumnId> columns_;
  Names names_;
};

}  // namespace

extern const Check kRequiredAny{
    .code = {"REQUIRED_ANY", "all of several fields are blank",
             "At least one of the listed columns must be filled."},
    .subject = Subject::label,
    .parameter = R"(["debit", "credit"])",
    .bind = bind<RequiredAny>,
};

}  // namespace flatproof::checks

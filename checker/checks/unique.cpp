#include "checks/unique.hpp"

namespace flatproof::checks {

Unique::Unique(const Binding& binding) : table_(binding.table), columns_(binding.columns) {}

logic::Claim Unique::claim(logic::Meaning& row) const {
  std::vector<logic::Claim> options;
  std::vector<logic::Claim> blanks;
  for (const ColumnId column : columns_) {
    options.push_back(row.claims().in(row.variable(column), nullptr, "what the earlier row lacks"));
    blanks.push_back(row.blank(column));
  }
  options.push_back(row.claims().all(blanks));
  return row.claims().any(options);
}

Wording Unique::describe(const Scope& row) const {
  Names names;
  for (const ColumnId column : columns_) names.push_back(row.field({table_, column}).column->name);
  return {Message("{} `{}`", listed(names, "and"), key_datum(row, table_, columns_))};
}

Datum key_datum(const Scope& row, spec::TableId table, std::span<const ColumnId> columns) {
  Datum key;
  for (const ColumnId& column : columns) {
    if (&column != columns.data()) key += Datum(", ", false);
    key += row.field({table, column}).datum();
  }
  return key;
}

extern const Check kUnique{
    .code =
        {"UNIQUE", "a value repeats an earlier row's",
         "No two rows of a file may have the same text in the column, or in a list of columns "
         "taken together. The first is not an error. Rows where all are blank are passed over."},
    .subject = Subject::columns,
    .parameter = "",
    .bind = bind<Unique>,
};

}  // namespace flatproof::checks

#include "reports/selection.hpp"

#include <algorithm>

namespace flatproof::reports {

Selection::Selection(const spec::Spec& spec, const Names& tables, Names columns)
    : columns_(std::move(columns)) {
  for (const std::string& name : tables) {
    const spec::TableId id = spec.table_named(spec::Node::of_text(name));
    tables_.push_back(spec.table(id).origin == spec::Origin::grouped ? spec.table(id).host : id);
  }
  Names known;
  for (const spec::Table& table : spec.tables) {
    for (const spec::ColumnId id :
         columns_.empty() ? std::vector<spec::ColumnId>() : table.all_columns())
      known.push_back(table.column(id).name);
  }
  for (const std::string& name : columns_)
    static_cast<void>(spec::Node::of_text(name).index_in(known, "column"));
  require_columns_in(spec, [&](spec::TableId id) { return has(spec, id); });
}

void Selection::require_columns_in(const spec::Spec& spec,
                                   const std::function<bool(spec::TableId)>& is_written) const {
  for (const std::string& name : columns_) {
    bool is_there = false;
    for (spec::TableId id = 0; id < spec.tables.size(); ++id)
      is_there |= is_written(id) && spec.table(id).find_column(name);
    if (!is_there)
      throw Error(fmt::format("`{}` is in none of the tables that are written", name),
                  "choose its table with --table, or derive it on the rows that you want");
  }
}

bool Selection::has(const spec::Spec& spec, spec::TableId table) const {
  return spec.table(table).origin != spec::Origin::grouped &&
         (tables_.empty() ||
          std::ranges::count(tables_, table) + std::ranges::count(tables_, spec.table(table).base) >
              0);
}

std::vector<spec::ColumnId> Selection::columns_of(const spec::Table& table) const {
  if (columns_.empty()) return table.all_columns();
  std::vector<spec::ColumnId> ids;
  for (const std::string& name : columns_) {
    if (const auto id = table.find_column(name); id && !std::ranges::contains(ids, *id))
      ids.push_back(*id);
  }
  return ids;
}

}  // namespace flatproof::reports

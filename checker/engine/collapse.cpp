// `split()` takes adjacent separators for one, so a row's empty fields vanish and the rest move
// left. This puts empty fields back in every way that the layout allows, and sees which pass.
#include <algorithm>
#include <set>

#include "checks/codes.hpp"
#include "engine/causes.hpp"
#include "engine/locate.hpp"
#include "engine/regroup.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

using Indexes = std::vector<std::uint32_t>;

constexpr std::size_t kMostWays = 500;

/// Appends each way to choose `count` more of `options`, and stops once there are too many.
void choose(std::span<const std::uint32_t> options, std::size_t count, Indexes& chosen,
            std::vector<Indexes>& ways) {
  if (count == 0) return ways.push_back(chosen);
  for (std::size_t i = 0; i + count <= options.size() && ways.size() <= kMostWays; ++i) {
    chosen.push_back(options[i]);
    choose(options.subspan(i + 1), count - 1, chosen, ways);
    chosen.pop_back();
  }
}

/// The column of each field; `kNone` for a field that the layout does not read.
std::vector<ColumnId> columns_by_field(const RowView& row,
                                       std::span<const std::string_view> fields) {
  const spec::Table& table = row.table();
  std::vector<ColumnId> columns;
  if (is_regrouped(row.file(), table)) {
    for (const FieldRun& run : deal_fields(table, fields, 0)) {
      columns.insert(columns.end(), run.count, columns.empty() ? 0 : columns.back() + 1);
    }
    return columns;
  }
  columns.assign(row.file().width_of(table), kNone);
  for (ColumnId id = 0; id < table.columns.size(); ++id)
    columns.at(row.file().field_index(table, id)) = id;
  return columns;
}

}  // namespace

std::optional<Diagnosis> find_collapse(const RowView& row, Trials& trials) {
  constexpr std::size_t kMostMissing = 32;
  const Locator locator(row, false);
  const read::PlainRow& written = locator.written();
  std::vector<std::string_view> fields = written.all_values();
  const std::vector<ColumnId> columns = columns_by_field(row, fields);
  // A sender may make up the number at the end of the row.
  if (fields.size() == columns.size() && fields.back().empty()) fields.pop_back();
  // A row that has lost most of its fields is a fragment.
  if (fields.size() >= columns.size() || fields.size() * 4 <= columns.size() ||
      columns.size() - fields.size() > kMostMissing)
    return std::nullopt;

  const plan::TablePlan& table = row.file().plan.tables[row.table_id()];
  Indexes optional;
  for (std::uint32_t field = 0; field < columns.size(); ++field) {
    if (columns[field] == kNone || !table.required[columns[field]]) optional.push_back(field);
  }
  Indexes chosen;
  std::vector<Indexes> ways;
  choose(optional, columns.size() - fields.size(), chosen, ways);
  if (ways.size() > kMostWays) return std::nullopt;
  for (const Indexes& way : ways) {
    std::vector<std::string_view> repaired = fields;
    for (const std::uint32_t field : way) repaired.insert(repaired.begin() + field, "");
    trials.add(repaired);
  }

  const auto failing = trials.run(row.table_id());
  std::set<std::uint32_t> candidates;
  for (std::size_t i = 0; i < ways.size(); ++i) {
    if (failing[i].empty()) candidates.insert(ways[i].begin(), ways[i].end());
  }
  // If only the end is missing, nothing moved; and if any column would do, nothing says that it
  // did.
  if (candidates.empty() || *candidates.begin() >= fields.size() ||
      candidates.size() == columns.size())
    return std::nullopt;

  Names names;
  for (const std::uint32_t field : candidates) {
    names.push_back(columns[field] == kNone ? "field " + std::to_string(field + 1)
                                            : row.table().columns[columns[field]].name);
  }
  const std::size_t missing = columns.size() - fields.size();
  const bool certain = names.size() == missing;
  const read::PlainRow::Field& moved = written.fields[*candidates.begin()];
  const ColumnId first = columns[*candidates.begin()];
  return Diagnosis{
      .code = &codes::kCollapsedField,
      .wording =
          {Message("{} {}missing, so the later columns moved left: {}{}",
                   missing == 1 ? "an empty field" : counted(missing, "empty field"),
                   missing == 1 ? "is " : "are ", certain || missing == 1 ? "" : "among ",
                   listed(names, certain || missing > 1 ? "and" : "or")),
           Message("the sender must write the separator for an empty field too; split() drops it")},
      .spec = first != kNone ? row.table().columns[first].place : row.table().place,
      .at = {moved.begin, moved.end},
      .column = first != kNone ? std::optional(first) : std::nullopt};
}

}  // namespace flatproof::engine

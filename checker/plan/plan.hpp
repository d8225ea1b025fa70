#pragma once

#include <cstdint>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checks/check.hpp"
#include "orchestrate/reader.hpp"
#include "spec/spec.hpp"
#include "wsdl/mapping.hpp"

namespace flatproof::plan {

using spec::ColumnId;
using spec::TableId;
using RuleId = std::uint32_t;  // index into `Plan::rules`

inline constexpr std::uint32_t kNone = ~0U;

/// When a rule can be judged.
enum class Timing : std::uint8_t {
  row,     // from its batch alone
  key,     // against the keys of all earlier rows
  group,   // when a group of the structure closes
  record,  // at the end, since rows find their record by key
};

/// A rule bound to one table and, for most checks, one column.
struct Rule {
  const spec::Rule* source = nullptr;
  const spec::Rule* replaced = nullptr;  // an earlier one that said the same
  const Code* code = nullptr;
  std::unique_ptr<checks::Test> test;
  const spec::Expression* condition = nullptr;  // of a `ConditionTest`
  TableId table = 0;
  std::vector<ColumnId> columns;
  std::vector<const spec::Derivation*> rests_on;  // of its own row, at any remove
  std::string label;                              // what findings give as the column
  Severity severity = Severity::error;
  Timing timing = Timing::row;
  bool is_on_grouped_root = false;  // it runs on every row, and counts for a record's first
  bool totals_by_key = false;
  bool judges_repairs = false;  // an error that one row can be asked about by itself
  const spec::Expression* counter =
      nullptr;                           // the row number or sequence that its column must equal
  std::vector<std::uint32_t> extent_at;  // `Timing::group`: by the row's state in the structure

  [[nodiscard]] const std::optional<spec::Expression>& when() const { return source->when; }
};

/// The rows that totals range over: each instance of a group, or each record.
struct Extent {
  spec::GroupId group = 0;
  std::string name;
  std::vector<const spec::Aggregate*> totals;

  [[nodiscard]] std::size_t index_of(const spec::Aggregate& total) const;
};

/// Something that rows must know of the rows before them.
struct Link {
  enum class Kind : std::uint8_t { enclosing, previous, sequence };

  TableId table;
  Kind kind;

  bool operator==(const Link&) const = default;
};

struct LayoutPlan {
  std::vector<Extent> extents;
  std::vector<std::uint32_t> extent_of_group;  // `kNone` where nothing needs the group
  std::vector<Link> links;

  [[nodiscard]] std::uint32_t link_of(Link link) const;
};

struct TablePlan {
  /// Those that run on this table's rows, which takes in a grouped root's, in column order.
  std::vector<RuleId> rules;
  std::vector<TableId> family;  // itself and its variants
  std::vector<bool> required;   // by column
  std::vector<bool> revisited;  // by column: read again after its own checks have run
};

/// A spec, its checks and its extracts, bound together. It never changes, so threads share it.
class Plan {
 public:
  /// Throws `Error` for a rule that cannot be bound, or an extract that cannot be read.
  explicit Plan(spec::Spec loaded, const spec::Mistakes& mistakes = {});
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  spec::Spec spec;
  std::unique_ptr<const wsdl::Mapping> mapping;  // null with no `[workday]`
  std::forward_list<spec::Rule> implied_rules;
  std::vector<Rule> rules;
  std::vector<TablePlan> tables;
  std::vector<LayoutPlan> layouts;
  std::optional<orchestrate::Reader> reader;
  std::vector<RuleId> unique_rules;

  Extent record_extent;
  std::vector<RuleId> record_rules;
  std::vector<ColumnId> record_columns;  // of the root, kept for each record until the end
};

/// The same plan, but what a sensitive column looks up is replaced by made-up values of the same
/// shapes. Rows that are generated from it can be shown and saved.
[[nodiscard]] Plan disguised(const Plan& plan);

/// The table whose rows a rule on `table` runs on.
[[nodiscard]] TableId rows_table(const spec::Spec& spec, TableId table);

/// The columns by which the rows of a table name their record; none if they do not.
[[nodiscard]] std::span<const ColumnId> key_columns(const spec::Spec& spec, TableId table);

/// Whether a rule can be judged from one row, with nothing around it.
[[nodiscard]] bool reads_only_its_row(const Rule& rule);

/// Whether a derived column that the rule reads has no value in this row. That has its own finding.
[[nodiscard]] bool lapses(const Rule& rule, const spec::Scope& row);

/// What to call a rule in a message: `REGEX at rules.toml:12`, or `on line 12` if that is in
/// `file`.
[[nodiscard]] std::string mention(const Rule& rule, const std::string& file = {});

/// Calls `visit` on every node of a rule's condition, its `when`, what it converts and what it
/// rests on, and of their aggregates.
void for_each_node_of(const Rule& rule, const std::function<void(const spec::Expression&)>& visit);

/// Reads the spec's maps, and binds its rules. Adds to `implied` those that follow from its derived
/// columns and its mapping, and the type checks that arithmetic relies on.
[[nodiscard]] std::vector<Rule> bind_rules(spec::Spec& spec, const wsdl::Mapping* mapping,
                                           std::forward_list<spec::Rule>& implied,
                                           const spec::Mistakes& mistakes);

/// Works out when each rule with a total is judged, and what the total ranges over.
void assign_extents(Plan& plan, const spec::Mistakes& mistakes);

}  // namespace flatproof::plan

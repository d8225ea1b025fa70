#pragma once

#include <vector>

#include "logic/meaning.hpp"
#include "logic/solver.hpp"
#include "plan/plan.hpp"

namespace flatproof::plan {

/// A rule as a claim about a row that passes it.
struct Demand {
  const Rule* rule;
  logic::Claim claim;
  std::vector<ColumnId> columns;  // the row's own fields that the claim speaks of
  bool reads_other_rows = false;

  /// Whether the claim is about one field, whatever the others hold.
  [[nodiscard]] bool is_of_one_field() const { return columns.size() == 1 && !reads_other_rows; }
};

using Demands = std::vector<const Demand*>;

/// All that a plan demands of the rows of one table.
class TableLogic {
 public:
  TableLogic(logic::Claims& claims, const Plan& plan, TableId table,
             logic::Naming naming = logic::Naming::by_column);

  logic::Meaning row;
  std::vector<Demand> demands;
  std::vector<Demands> by_column;
  std::map<logic::Variable, Demands> by_variable;

  [[nodiscard]] const spec::Table& table() const { return row.spec().table(row.table()); }

  /// What the framing, the table's marker and the record's key demand of a field before any rule
  /// does.
  logic::Claim form_of(ColumnId column);

  /// The same for all the row's own fields in these claims.
  logic::Claim form_of(const std::vector<logic::Claim>& claims);

  /// The demands that `wanted` lets through and that are tied to some variables, at any
  /// remove: the nearest first, and a field's own before those it shares. At most about `most`.
  [[nodiscard]] Demands around(std::vector<logic::Variable> reached, std::size_t most,
                               const std::function<bool(const Demand&)>& wanted) const;

  [[nodiscard]] bool is_own(const spec::ColumnRef& field) const;

  /// A row that passes all the rules that are at least as severe as `level`.
  [[nodiscard]] logic::Solution whole_row(Severity level, const logic::SolverOptions& options = {});

  /// The fewest rules that no row can pass together, if there are such.
  [[nodiscard]] std::optional<Demands> clash_of_whole_row();

  /// The row's own columns among a claim's variables.
  [[nodiscard]] std::vector<ColumnId> columns_of(logic::Claim claim) const;

 private:
  logic::Claim marker_;
  std::vector<logic::Claim> forms_;  // by column, once asked for
};

[[nodiscard]] std::vector<logic::Claim> claims_of(const Demands& demands);

/// The fewest of `suspects` that cannot hold together with `given`. All of them together cannot.
[[nodiscard]] Demands smallest_clash(logic::Claims& claims, logic::Claim given, Demands suspects);

/// "REGEX on line 12 and MAX_SIZE at other.toml:3"
[[nodiscard]] std::string mention(const Demands& demands, const std::string& file);

}  // namespace flatproof::plan

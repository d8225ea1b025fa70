#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "compose/assembler.hpp"
#include "generate/amounts.hpp"
#include "generate/field_source.hpp"
#include "plan/table_logic.hpp"

namespace flatproof::generate {

using compose::PlacedRow;
using plan::kNone;
using spec::ColumnId;
using spec::TableId;

/// What stood in the way of a row or a group: a rule, a key that repeats, or else a table's marker.
struct Obstacle {
  TableId table;
  const plan::Rule* rule = nullptr;
  std::vector<ColumnId> key{};
  int tries = 0;  // that were spent on it
};

/// A row in the making: a placed row, or one of its inner rows.
struct Draft {
  const compose::Assembler& assembler;
  PlacedRow& placed;
  std::uint32_t inner = kNone;
  std::vector<ColumnId> settled{};  // the caller has filled these in
  bool starts_record = true;

  [[nodiscard]] write::Row& row() const {
    return inner == kNone ? placed.row : placed.row.inner[inner];
  }
};

/// Makes the rows of one table. Each field is drawn from what its own rules allow, so most rows are
/// right at once. A rule over several fields that fails is then mended: by the solver where it can
/// see the rule, and by nudging or drawing again where it cannot.
class RowMaker {
 public:
  RowMaker(logic::Claims& claims, const plan::Plan& plan, TableId table, Samplers& samplers,
           Mode mode, const AmountLimits& limits);

  plan::TableLogic logic;

  /// A nudge is quick, but leaves a value at its limit, where any tightening would refuse it.
  bool avoids_limits = false;

  /// Set if no row of the table can pass. It names the rules.
  [[nodiscard]] const std::optional<Error>& contradiction() const { return contradiction_; }

  [[nodiscard]] FieldSource& source(ColumnId column) { return sources_[column]; }

  [[nodiscard]] bool is_computed(ColumnId column) const { return is_computed_[column]; }

  /// Whether no rule ties the column to anything else.
  [[nodiscard]] bool is_free(ColumnId column) const;

  [[nodiscard]] std::optional<Obstacle> make(const Draft& draft, Random& random);

  using Waiver = std::function<bool(const plan::Rule&)>;

  /// Changes as little as makes `goal` true, with the row's rules that are not waived still holding
  /// as far as the solver can see. False if that cannot be.
  bool steer(const Draft& draft, logic::Claim goal, Random& random, const Waiver& is_waived = {});

  /// The first rule of the row's own that fails, of those that drawing does not settle.
  /// Until `is_totalled`, it passes over the columns that wait for a total.
  [[nodiscard]] const plan::Demand* failing(const compose::RowScope& row, bool is_totalled) const;

 private:
  void add_source(ColumnId id, Samplers& samplers, Mode mode, const AmountLimits& limits);
  void draw(const Draft& draft, Random& random);
  bool complete(const Draft& draft, Random& random);
  [[nodiscard]] std::vector<ColumnId> levers_of(const Draft& draft,
                                                const plan::Demand& demand) const;
  bool draw_key(const Draft& draft, const spec::Derivation& derivation, Random& random);
  void vary(const Draft& draft, const plan::Rule& rule, const std::vector<ColumnId>& levers,
            int round, Random& random);
  bool mend(const Draft& draft, const plan::Demand& demand, int& tries, Random& random);
  const std::vector<logic::Claim>& claims_around(const plan::Demand& demand);
  bool solve_for(const Draft& draft, const std::vector<logic::Claim>& wanted, Random& random);

  const plan::Plan& plan_;
  std::deque<FieldSource> sources_;
  std::vector<bool> is_computed_;
  plan::Demands joint_;
  plan::Demands after_totals_;
  std::vector<std::pair<ColumnId, ColumnId>> opposed_;
  std::vector<const spec::Expression*> sorted_texts_;
  std::optional<Error> contradiction_;
  std::map<const plan::Demand*, std::vector<logic::Claim>> claims_around_;
};

}  // namespace flatproof::generate

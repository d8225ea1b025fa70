#include "analyze/counterexample.hpp"

#include <algorithm>

#include "compose/placed_row.hpp"
#include "generate/field_source.hpp"
#include "generate/nudge.hpp"
#include "pattern/algebra.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using compose::PlacedRow;
using logic::Claim;
using plan::Demand;
using spec::ColumnId;
using Status = Counterexample::Status;

/// A proof is tried among the nearest rules first. A witness must answer to many more.
constexpr std::size_t kNear = 8;
constexpr std::size_t kFar = 100;
constexpr int kMostGuesses = 400;

class Search {
 public:
  Search(const Side& rejecting, const Demand& demand, const Side& accepting, Severity level)
      : rejecting_(rejecting),
        demand_(demand),
        accepting_(accepting),
        level_(level),
        claims_(accepting.logic.row.claims()),
        goal_(claims_.negation(demand.claim)) {}

  Counterexample run() {
    logic::Solution solution = solve_among(kNear, claims_.yes());
    if (!solution.is_impossible() && context_.size() >= kNear)
      solution = solve_among(kFar, claims_.yes());
    if (solution.is_impossible()) return {Status::none};
    if (demand_.reads_other_rows) return {solution.found() ? Status::presumed : Status::undecided};
    if (!solution.found()) return {Status::undecided};

    // A filled value says more than a blank, and an overflow less than either.
    std::vector<Claim> wishes;
    wishes.reserve(demand_.columns.size());
    for (const ColumnId column : demand_.columns)
      wishes.push_back(
          claims_.length(rejecting_.logic.row.variable(column), {1, Decimal::kMaxScale}));
    const logic::Solution nicer = solve_among(kFar, claims_.all(wishes));
    for (const logic::Solution* each : {&nicer, &std::as_const(solution)}) {
      if (each->found() && (take(*each), is_confirmed())) return confirmed();
    }
    if (guess(nicer.found() ? nicer : solution)) return confirmed();
    return {Status::undecided};
  }

 private:
  [[nodiscard]] Counterexample confirmed() const {
    Counterexample found{Status::confirmed, row_.row};
    for (const ColumnId column : demand_.columns) {
      if (const auto own = counterpart(rejecting_, column, accepting_))
        found.columns.push_back(*own);
    }
    // The other side's version of the rule may pass it because of yet another field.
    for (const Demand* each : context_) {
      if (each->columns.size() > 1 && equal_ignoring_case(each->rule->label, demand_.rule->label) &&
          !std::ranges::contains(rejecting_.logic.demands, each->claim, &Demand::claim))
        std::ranges::copy(each->columns, std::back_inserter(found.columns));
    }
    std::ranges::sort(found.columns);
    found.columns.erase(std::ranges::unique(found.columns).begin(), found.columns.end());
    return found;
  }

  logic::Solution solve_among(std::size_t most, Claim wish) {
    std::vector<logic::Variable> subjects = goal_->variables;
    for (const ColumnId column : demand_.columns)
      subjects.push_back(rejecting_.logic.row.variable(column));
    context_ = accepting_.logic.around(
        subjects, most, [&](const Demand& each) { return each.rule->severity >= level_; });
    std::vector<Claim> wanted = claims_of(context_);
    wanted.insert(wanted.begin(), {goal_, wish});
    // Arithmetic hides its columns from the claims.
    for (const ColumnId column : demand_.columns) {
      if (const auto own = counterpart(rejecting_, column, accepting_))
        wanted.push_back(accepting_.logic.form_of(*own));
    }
    wanted.push_back(accepting_.logic.form_of(wanted));
    return solve(claims_, wanted);
  }

  static std::optional<ColumnId> counterpart(const Side& from, ColumnId column, const Side& to) {
    const auto& columns = to.logic.table().columns;
    const std::string& name = from.logic.table().columns[column].name;
    return column < columns.size() && columns[column].name == name && !columns[column].absent
               ? column
               : to.logic.table().find_column(name);
  }

  void take(const logic::Solution& solution) {
    row_.row = {.table = accepting_.logic.row.table(),
                .fields = Names(accepting_.logic.by_column.size())};
    columns_.clear();
    for (const auto& [variable, domain] : solution.domains) {
      const auto field = accepting_.logic.row.field_of(variable);
      if (!field || !accepting_.logic.is_own(*field)) continue;
      columns_.push_back(field->column);
      row_.row.fields[field->column] = solution.witness(variable).value_or("");
    }
    for (const ColumnId column : demand_.columns) {
      const auto own = counterpart(rejecting_, column, accepting_);
      if (own && !std::ranges::contains(columns_, *own)) columns_.push_back(*own);
    }
  }

  [[nodiscard]] PlacedRow as_rejected() const {
    PlacedRow other{{.table = rejecting_.logic.row.table(),
                     .fields = Names(rejecting_.logic.by_column.size())}};
    for (const ColumnId column : columns_) {
      if (const auto id = counterpart(accepting_, column, rejecting_))
        other.row.fields[*id] = row_.row.fields[column];
    }
    return other;
  }

  [[nodiscard]] const Demand* first_failing() const {
    const auto failing = std::ranges::find_if(context_, [&](const Demand* each) {
      return !each->reads_other_rows &&
             compose::fails(*each->rule, compose::RowScope(accepting_.plan, row_));
    });
    return failing == context_.end() ? nullptr : *failing;
  }

  [[nodiscard]] bool is_confirmed() const {
    const PlacedRow other = as_rejected();
    return compose::fails(*demand_.rule, compose::RowScope(rejecting_.plan, other)) &&
           first_failing() == nullptr;
  }

  /// Where the solver's candidate rests on arithmetic, it may take other values from the same
  /// domains.
  bool guess(const logic::Solution& solution) {
    take(solution);
    Random random(1);
    generate::Samplers samplers(accepting_.plan.spec.layouts[0].framing);
    for (int tries = 0; tries < kMostGuesses && !columns_.empty(); ++tries) {
      const PlacedRow other = as_rejected();
      const Demand* failing = first_failing();
      auto change = failing != nullptr
                        ? generate::nudge(*failing->rule, {accepting_.plan, row_}, random)
                        : generate::nudge(*demand_.rule, {rejecting_.plan, other}, random);
      const auto nudged = change && failing == nullptr
                              ? counterpart(rejecting_, change->column, accepting_)
                              : std::optional(change ? change->column : 0);
      const bool nudges =
          change && nudged && std::ranges::contains(columns_, *nudged) && random.one_in(2);
      const ColumnId column = nudges ? *nudged : random.pick(columns_);
      const logic::Variable variable = accepting_.logic.row.variable(column);
      const logic::Domain domain = solution.domains.contains(variable)
                                       ? solution.domains.at(variable)
                                       : logic::Domain{claims_.universe(variable)};
      std::string text = nudges ? change->text : row_.row.fields[random.pick(columns_)];
      if (!nudges && !random.one_in(6)) {
        const pattern::Sampler& sampler = samplers.of(domain);
        sampler.draw(sampler.lengths()[random.below(
                         std::min<std::size_t>(sampler.lengths().size(), 2 + tries / 10))],
                     random, text);
      }
      if (domain.holds(text)) row_.row.fields[column] = text;
      if (is_confirmed()) return true;
    }
    return false;
  }

  const Side& rejecting_;
  const Demand& demand_;
  const Side& accepting_;
  Severity level_;
  logic::Claims& claims_;
  Claim goal_;
  plan::Demands context_;
  PlacedRow row_;
  std::vector<ColumnId> columns_;
};

}  // namespace

Counterexample find_counterexample(const Side& rejecting, const Demand& demand,
                                   const Side& accepting, Severity level) {
  try {
    return Search(rejecting, demand, accepting, level).run();
  } catch (const pattern::TooHard&) {
    return {Status::undecided};
  }
}

}  // namespace flatproof::analyze

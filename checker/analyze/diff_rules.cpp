// Rules that mean the same are the same claim, and cost nothing. For each of the others, the
// question is whether some row fails it and yet passes the other spec. It is asked twice: of errors
// alone, which decide whether a record waits, and of errors and warnings together.
#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "analyze/counterexample.hpp"
#include "analyze/diff.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using plan::Demand;
using Status = Counterexample::Status;

/// What has been found of one column, in one direction.
struct Direction {
  Status status = Status::none;
  const Demand* demand = nullptr;
  Severity level = Severity::error;
  std::optional<Witness> witness{};
};

struct ColumnChange {
  std::string label;
  Direction rejected{};
  Direction accepted{};
  const plan::Rule* new_rule = nullptr;  // the first that the old spec lacks
};

/// Witnesses are made up, but for those that come out of either side's extracts.
bool may_be_real_secret(const std::string& name, std::initializer_list<const Side*> sides) {
  bool is_sensitive = false;
  bool is_looked_up = false;
  for (const Side* side : sides) {
    const auto id = side->logic.table().find_column(name);
    if (!id || spec::is_derived(*id)) continue;
    is_sensitive |=
        side->logic.table().column(*id).sensitive || side->plan.spec.has_secret_extract();
    is_looked_up |=
        !side->plan.spec.extracts.empty() &&
        std::ranges::any_of(side->logic.by_column[*id], [](auto* each) {
          return each->rule->code->name.starts_with("LOOKUP") || !each->rule->rests_on.empty();
        });
  }
  return is_sensitive && is_looked_up;
}

/// The row is one of `side`, which accepts it.
Witness witness_of(const Side& side, const Side& other, const Demand& demand,
                   const Counterexample& found) {
  Witness witness;
  const auto& columns = side.logic.table().columns;
  const auto is_subject = [&](spec::ColumnId id) {
    return equal_ignoring_case(columns[id].name, demand.rule->label);
  };
  const auto subject = std::ranges::find_if(found.columns, is_subject);
  witness.is_of_column = subject != found.columns.end();
  for (const spec::ColumnId id : found.columns) {
    const bool is_secret = may_be_real_secret(columns[id].name, {&side, &other});
    const std::string text = Datum(found.row.fields[id], is_secret).text(Reveal::values);
    if (id == (witness.is_of_column ? *subject : found.columns[0])) witness.value = text;
    if (!witness.is_of_column || id != *subject)
      witness.others.emplace_back(columns[id].name, text);
  }
  return witness;
}

std::string shown(const std::string& value) {
  return value.empty() ? "a blank" : "`" + Datum(value, false).brief(Reveal::values) + "`";
}

std::string account_of(const Direction& direction, bool rejects) {
  const bool warns = direction.level == Severity::warning;
  const std::string text = rejects ? (warns ? "now warns of " : "now rejects ")
                                   : (warns ? "no longer warns of " : "now accepts ");
  if (!direction.witness)
    return text + (rejects ? "what fails " : "what failed ") +
           std::string(direction.demand->rule->code->name);
  Names others;
  for (const auto& [name, value] : direction.witness->others)
    others.push_back(fmt::format("{} is {}", name, value.empty() ? "blank" : shown(value)));
  return text + (direction.witness->is_of_column ? shown(direction.witness->value) : "a row") +
         (others.empty() ? "" : " where " + listed(others, "and"));
}

std::string why_undecided(const ColumnChange& column) {
  const auto spelled = [](const Direction& direction) {
    const spec::Rule* rule = direction.demand != nullptr ? direction.demand->rule->source : nullptr;
    return rule != nullptr && rule->parameter ? spec::spelled(*rule->parameter) : "";
  };
  const std::string was = spelled(column.accepted);
  const std::string is = spelled(column.rejected);
  const bool can_be_quoted =
      !was.empty() && !is.empty() && was != is && was.size() + is.size() < 160;
  return (can_be_quoted ? fmt::format("{} has become {}; ", was, is) : "") +
         "what that does rests on arithmetic, a conversion, several rows or too large a pattern, "
         "so have a person review it";
}

class TableDiff {
 public:
  TableDiff(const Side& before, const Side& after) : before_(before), after_(after) {}

  void run(Changes& changes) {
    for (const Severity level : {Severity::error, Severity::warning}) {
      look(after_, before_, level, &ColumnChange::rejected);
      look(before_, after_, level, &ColumnChange::accepted);
    }
    for (const auto& [label, column] : columns_) {
      if (column.rejected.demand != nullptr || column.accepted.demand != nullptr)
        changes.push_back(change_of(column));
    }
  }

 private:
  void look(const Side& rejecting, const Side& accepting, Severity level,
            Direction ColumnChange::* way) {
    const auto warns = [](const Demand& each) { return each.rule->severity == Severity::warning; };
    const bool has_warnings = std::ranges::any_of(rejecting.logic.demands, warns);
    if (level == Severity::warning && !has_warnings) return;
    absl::flat_hash_set<logic::Claim> shared;
    const auto blank = [](logic::Variable) { return std::optional<std::string_view>(""); };
    bool is_first = true;
    for (const Demand& demand : accepting.logic.demands) {
      if (demand.rule->severity >= level) shared.insert(demand.claim);
    }
    for (const Demand& demand : rejecting.logic.demands) {
      if (demand.rule->severity != level || shared.contains(demand.claim)) continue;
      // Where no row passes at all, there is none to lose.
      if (std::exchange(is_first, false) &&
          accepting.logic.whole_row(level, {.preferred = blank}).is_impossible())
        return;
      ColumnChange& column =
          columns_.try_emplace(to_lower(demand.rule->label), ColumnChange{demand.rule->label})
              .first->second;
      if (&rejecting == &after_ && column.new_rule == nullptr) column.new_rule = demand.rule;
      Direction& direction = column.*way;
      if (direction.status == Status::confirmed) continue;
      const Counterexample found = find_counterexample(rejecting, demand, accepting, level);
      if (found.status <= direction.status) continue;
      direction = {found.status, &demand, level};
      if (found.status == Status::confirmed)
        direction.witness = witness_of(accepting, rejecting, demand, found);
    }
  }

  [[nodiscard]] Place place_of(const ColumnChange& column) const {
    const auto latest = [](const spec::Rule& rule) {
      // The parameter of an implied rule is written nowhere.
      const bool has_place = rule.parameter && rule.parameter->place.line > 0;
      return rule.amended_at.value_or(has_place ? rule.parameter->place : rule.place);
    };
    if (const Demand* demand = column.rejected.demand) {
      const spec::Rule& rule = *demand->rule->source;
      const bool is_raised =
          std::ranges::contains(before_.logic.demands, demand->claim, &Demand::claim);
      return is_raised && rule.severity_place.line > 0 ? rule.severity_place : latest(rule);
    }
    if (column.new_rule != nullptr) return latest(*column.new_rule->source);
    const spec::Rule& old = *column.accepted.demand->rule->source;
    // It may still be there, with a lower severity.
    for (const spec::Rule& rule : after_.plan.spec.rules) {
      const bool is_same =
          rule.id == old.id && rule.check.scalar == old.check.scalar &&
          (rule.columns.empty() || equal_ignoring_case(rule.columns[0].scalar, column.label));
      if (is_same && rule.severity < old.severity) return rule.severity_place;
    }
    const auto id = after_.logic.table().find_column(column.label);
    return id ? after_.logic.table().column(*id).place : after_.logic.table().place;
  }

  [[nodiscard]] Change change_of(const ColumnChange& column) const {
    const auto& [label, rejected, accepted, new_rule] = column;
    const plan::Rule& rule = *(rejected.demand != nullptr ? rejected : accepted).demand->rule;
    const spec::Spec& spec = (rejected.demand != nullptr ? after_ : before_).plan.spec;
    const std::string table =
        spec.table(spec.table(rule.source->table).origin == spec::Origin::grouped
                       ? rule.table
                       : rule.source->table)
            .name;
    Change change{Verdict::same,    place_of(column), {}, table, label, {},
                  rejected.witness, accepted.witness};
    const bool is_column = after_.logic.table().find_column(label).has_value();
    const bool is_guesswork =
        rejected.status == Status::presumed && accepted.status == Status::presumed;
    Names parts;
    Names notes;
    for (const Direction* direction : {&rejected, &accepted}) {
      if (direction->status == Status::none) continue;
      const bool rejects = direction == &rejected;
      const bool is_decided = direction->status != Status::undecided && !is_guesswork;
      change.verdict = change.verdict | (is_decided ? (rejects ? Verdict::tighter : Verdict::looser)
                                                    : Verdict::unknown);
      parts.push_back(is_decided ? account_of(*direction, rejects)
                                 : (rejects ? "may now reject more" : "may now accept more"));
      if (!rejects) notes.push_back("before, that failed " + mention(*direction->demand->rule));
    }
    if (change.verdict == Verdict::unknown) notes = {why_undecided(column)};
    const std::string subject =
        is_column ? "`" + label + "`" : (label.empty() ? table : table + "'s " + label);
    change.message = fmt::format("{} {}", subject, fmt::join(parts, ", and "));
    change.help = fmt::to_string(fmt::join(notes, "; "));
    return change;
  }

  const Side& before_;
  const Side& after_;
  std::map<std::string, ColumnChange> columns_;
};

}  // namespace

void diff_rules(const plan::Plan& before, const plan::Plan& after, Changes& changes) {
  logic::Claims claims;
  std::set<std::tuple<std::string, std::string, Verdict>> said;
  for (spec::TableId id = 0; id < after.tables.size(); ++id) {
    const spec::Table& table = after.spec.table(id);
    const auto old = before.spec.find_table(table.name);
    if (!old || table.origin == spec::Origin::grouped) continue;
    plan::TableLogic old_logic(claims, before, *old);
    plan::TableLogic new_logic(claims, after, id);
    Changes found;
    TableDiff({before, old_logic}, {after, new_logic}).run(found);
    // A variant repeats what has been said of its base.
    for (Change& change : found) {
      if (said.emplace(after.spec.table(table.base).name, change.column, change.verdict).second)
        changes.push_back(std::move(change));
    }
  }
}

}  // namespace flatproof::analyze

#include "generate/row_maker.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "generate/nudge.hpp"
#include "generate/wishes.hpp"
#include "value/text.hpp"
#include "write/writer.hpp"

namespace flatproof::generate {
namespace {

using logic::Claim;
using plan::Demand;
using spec::Expression;

constexpr int kMostAttempts = 40;
constexpr int kMostTries = 2000;
constexpr int kMostRepeatedTries = 12;
constexpr std::uint32_t kMostRepeats = 12;

/// Whether the rule has a say in what its column may hold, before any other field is known.
bool shapes_field(const Demand& demand) {
  return demand.is_of_one_field() && demand.rule->timing == plan::Timing::row;
}

/// The `previous(x)` of a comparison like `x > previous(x)` on text; or null.
const Expression* text_to_exceed(const Expression& comparison) {
  const bool rises = comparison.outcomes == Expression::kGreater;
  const Expression& less = comparison.operands[rises ? 1 : 0];
  const bool is_order = (rises || comparison.outcomes == Expression::kLess) &&
                        less.op == Expression::Op::column && less.type == spec::Type::text &&
                        less.column.reach == spec::Reach::previous &&
                        !spec::is_derived(less.column.column);
  return is_order ? &less : nullptr;
}

/// Whether it bounds a value within the row. A draw would use up the room of one that climbs from
/// row to row.
bool has_limit(const plan::Rule& rule) {
  return reads_only_its_row(rule) && std::ranges::any_of(comparisons_in(rule), [](auto* each) {
           return each->outcomes != spec::Expression::kEqual;
         });
}

}  // namespace

RowMaker::RowMaker(logic::Claims& claims, const plan::Plan& plan, TableId table, Samplers& samplers,
                   Mode mode, const AmountLimits& limits)
    : logic(claims, plan, table),
      plan_(plan),
      is_computed_(logic.by_column.size()),
      opposed_(opposed_amounts(plan, table)) {
  std::vector<bool> waits(is_computed_.size());
  for (const Demand& demand : logic.demands) {
    if (!demand.rule->source->expected) continue;
    is_computed_[demand.rule->columns[0]] = true;
    if (demand.rule->timing != plan::Timing::row) waits[demand.rule->columns[0]] = true;
  }
  for (ColumnId column = 0; column < is_computed_.size(); ++column)
    add_source(column, samplers, mode, limits);
  for (const Demand& demand : logic.demands) {
    const auto reads = [&](const std::vector<bool>& flags) {
      return std::ranges::any_of(demand.columns, [&](ColumnId id) { return flags[id]; });
    };
    const bool is_settled = shapes_field(demand) && demand.claim->variables.size() == 1 &&
                            !reads(is_computed_) &&
                            logic.columns_of(demand.claim) == demand.columns;
    if (demand.rule->timing == plan::Timing::row && !is_settled)
      (reads(waits) ? after_totals_ : joint_).push_back(&demand);
    for (const Expression* comparison : comparisons_in(*demand.rule)) {
      if (const Expression* earlier = text_to_exceed(*comparison)) sorted_texts_.push_back(earlier);
    }
  }
}

void RowMaker::add_source(ColumnId id, Samplers& samplers, Mode mode, const AmountLimits& limits) {
  logic::Claims& claims = logic.row.claims();
  const spec::Column& column = logic.table().columns[id];
  plan::Demands own;
  std::ranges::copy_if(logic.by_column[id], std::back_inserter(own),
                       [](auto* each) { return shapes_field(*each); });

  const Claim form = logic.form_of(id);
  const Claim rules = claims.all(claims_of(own));
  const FieldSource& source =
      sources_.emplace_back(logic.row, id, samplers, mode, claims.all({form, rules}),
                            wishes_for(plan_, logic, id, rules, samplers, limits));
  if (source.may_be_blank() || source.can_be_filled() || contradiction_) return;
  const plan::Demands clash = smallest_clash(claims, form, own);
  const Place& place = clash.empty() ? column.place : clash.back()->rule->source->place;
  contradiction_.emplace(
      place,
      fmt::format("no value of `{}` can pass {}", column.name,
                  clash.empty() ? "its table's marker" : mention(clash, place.file)),
      "`flatproof lint` says more");
}

bool RowMaker::is_free(ColumnId column) const {
  const auto reads = [&](const Demand* demand) {
    return std::ranges::contains(demand->columns, column);
  };
  return !is_computed_[column] && std::ranges::none_of(joint_, reads);
}

void RowMaker::draw(const Draft& draft, Random& random) {
  Names& fields = draft.row().fields;
  for (ColumnId id = 0; id < fields.size(); ++id) {
    if (!std::ranges::contains(draft.settled, id)) sources_[id].draw(random, fields[id]);
  }
  // Drawn afresh, a text that must keep rising would soon reach the last.
  for (const Expression* earlier : sorted_texts_) {
    const ColumnId id = earlier->column.column;
    const std::string_view text =
        compose::RowScope(plan_, draft.placed, draft.inner).field(earlier->column).text;
    if (!text.empty() && !std::ranges::contains(draft.settled, id) && sources_[id].allows(text))
      fields[id] = text;
  }
  // Lines take turns, so that even two of them can balance.
  const bool is_odd = (draft.inner == kNone ? draft.placed.number : draft.inner) % 2 == 1;
  for (auto [filled, blank] : opposed_) {
    if (is_odd) std::swap(filled, blank);
    if (fields[filled].empty()) sources_[filled].draw_filled(random, fields[filled]);
    if (sources_[blank].may_be_blank()) fields[blank].clear();
  }
}

/// Fills in what follows from the other fields. False if a column would repeat too often.
bool RowMaker::complete(const Draft& draft, Random& random) {
  write::Row& row = draft.row();
  draft.assembler.compute(draft.placed, draft.inner);
  const spec::Table& table = logic.table();
  const std::string& separator = plan_.spec.layouts[table.layout].framing.separator;
  for (ColumnId id = 0; id < table.field_counts.size(); ++id) {
    const std::uint32_t count = write::field_count(plan_.spec, row, id);
    if (count > kMostRepeats) return false;
    if (count == 0) row.fields[id].clear();
    if (count == 1 && table.field_counts[id])
      row.fields[id].resize(std::min(row.fields[id].find(separator), row.fields[id].size()));
    if (count < 2) continue;
    Names parts(count);
    for (std::string& part : parts) sources_[id].draw_filled(random, part);
    row.fields[id] = fmt::to_string(fmt::join(parts, separator));
  }
  return true;
}

const Demand* RowMaker::failing(const compose::RowScope& row, bool is_totalled) const {
  const auto fails = [&](const Demand* demand) { return compose::fails(*demand->rule, row); };
  if (const auto found = std::ranges::find_if(joint_, fails); found != joint_.end()) return *found;
  const auto found = is_totalled ? std::ranges::find_if(after_totals_, fails) : after_totals_.end();
  return found == after_totals_.end() ? nullptr : *found;
}

std::optional<Obstacle> RowMaker::make(const Draft& draft, Random& random) {
  Obstacle obstacle{logic.row.table()};
  if (contradiction_) return obstacle;
  const compose::RowScope scope(plan_, draft.placed, draft.inner);
  draw(draft, random);
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (!complete(draft, random)) {
      draw(draft, random);
      continue;
    }
    const Demand* demand = failing(scope, false);
    if (demand == nullptr) return std::nullopt;
    obstacle.rule = demand->rule;
    if (!mend(draft, *demand, obstacle.tries, random)) break;
  }
  return obstacle;
}

/// The columns whose change could mend a rule. For a computed one, those that it is computed from.
std::vector<ColumnId> RowMaker::levers_of(const Draft& draft, const Demand& demand) const {
  std::vector<ColumnId> levers = demand.columns;
  for (const ColumnId id : demand.columns) {
    for (const Demand* each : logic.by_column[id]) {
      if (each->rule->source->expected && each->rule->columns[0] == id)
        levers.insert(levers.end(), each->columns.begin(), each->columns.end());
    }
  }
  std::erase_if(levers, [&](ColumnId id) { return std::ranges::contains(draft.settled, id); });
  return levers;
}

/// For the maps that are too large for the solver to see into.
bool RowMaker::draw_key(const Draft& draft, const spec::Derivation& derivation, Random& random) {
  if (!derivation.map || derivation.inputs != derivation.fields) return false;
  const Names parts = derivation.map->key_parts(to_u32(random.below(derivation.map->size())));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const ColumnId id = derivation.inputs[i];
    if (!std::ranges::contains(draft.settled, id) && sources_[id].allows(parts[i]))
      draft.row().fields[id] = parts[i];
  }
  return true;
}

void RowMaker::vary(const Draft& draft, const plan::Rule& rule, const std::vector<ColumnId>& levers,
                    int round, Random& random) {
  constexpr int kRoundsForLooks = 64;
  if (!rule.rests_on.empty() && !random.one_in(4) &&
      draw_key(draft, *random.pick(rule.rests_on), random))
    return;
  Names& fields = draft.row().fields;
  auto change = round > 0 && random.one_in(4)
                    ? std::nullopt
                    : nudge(rule, {plan_, draft.placed, draft.inner}, random);
  if (change && std::ranges::contains(levers, change->column) &&
      change->text != fields[change->column] && sources_[change->column].allows(change->text)) {
    fields[change->column] = std::move(change->text);
    return;
  }
  const ColumnId id = random.pick(levers);
  if (round >= kRoundsForLooks && random.one_in(4)) {
    sources_[id].draw_any(random, fields[id]);
  } else {
    sources_[id].draw(random, fields[id]);
  }
}

/// Goes on until the rule passes, or until there seems to be nothing new to try.
bool RowMaker::mend(const Draft& draft, const Demand& demand, int& tries, Random& random) {
  constexpr int kRoundsToASolve = 32;
  constexpr int kDrawsBeforeNudges = 16;
  const std::vector<ColumnId> levers = levers_of(draft, demand);
  const auto passes = [&] {
    draft.assembler.compute(draft.placed, draft.inner);
    return !compose::fails(*demand.rule, compose::RowScope(plan_, draft.placed, draft.inner));
  };
  if (avoids_limits && !levers.empty() && has_limit(*demand.rule)) {
    for (int draws = 0; draws < kDrawsBeforeNudges; ++draws) {
      const ColumnId id = random.pick(levers);
      sources_[id].draw(random, draft.row().fields[id]);
      if (passes()) return true;
    }
  }
  absl::flat_hash_set<std::string> tried;
  for (int round = 0, repeats = 0;
       !levers.empty() && repeats < kMostRepeatedTries && ++tries < kMostTries; ++round) {
    vary(draft, *demand.rule, levers, round, random);
    if (passes()) return true;
    if (round % kRoundsToASolve == 0) {
      if (!solve_for(draft, claims_around(demand), random)) return false;
      if (passes()) return true;
    }
    std::string state;
    for (const ColumnId id : levers) state.append(draft.row().fields[id]) += '\xFF';
    repeats = tried.insert(std::move(state)).second ? 0 : repeats + 1;
  }
  return false;
}

const std::vector<Claim>& RowMaker::claims_around(const Demand& demand) {
  std::vector<Claim>& wanted = claims_around_[&demand];
  if (!wanted.empty()) return wanted;
  wanted = claims_of(logic.around(demand.claim->variables, joint_.size(), [&](const Demand& each) {
    return std::ranges::contains(joint_, &each);
  }));
  wanted.insert(wanted.begin(), demand.claim);
  for (const ColumnId id : logic.columns_of(logic.row.claims().all(wanted)))
    wanted.push_back(sources_[id].demanded());
  return wanted;
}

bool RowMaker::steer(const Draft& draft, Claim goal, Random& random, const Waiver& is_waived) {
  std::vector<Claim> wanted{goal};
  for (const Demand& demand : logic.demands) {
    if (demand.rule->timing == plan::Timing::row && !(is_waived && is_waived(*demand.rule)))
      wanted.push_back(demand.claim);
  }
  for (ColumnId id = 0; id < sources_.size(); ++id) wanted.push_back(logic.form_of(id));
  return solve_for(draft, wanted, random) && complete(draft, random);
}

bool RowMaker::solve_for(const Draft& draft, const std::vector<Claim>& wanted, Random& random) {
  const compose::RowScope scope(plan_, draft.placed, draft.inner);
  Names& fields = draft.row().fields;
  const auto known = [&](logic::Variable variable) -> std::optional<std::string_view> {
    const auto field = logic.row.field_of(variable);
    if (!field || (logic.is_own(*field) && !std::ranges::contains(draft.settled, field->column)))
      return std::nullopt;
    const std::string_view text = scope.field(*field).text;
    return is_blank(text) ? "" : text;
  };
  const auto now = [&](logic::Variable variable) -> std::optional<std::string_view> {
    const auto field = logic.row.field_of(variable);
    return field && logic.is_own(*field) ? std::optional<std::string_view>(fields[field->column])
                                         : std::nullopt;
  };
  const logic::Solution solution =
      solve(logic.row.claims(), wanted,
            {.known = known,
             .preferred = [&](logic::Variable each) { return now(each).value_or(""); },
             .random = &random});
  for (const auto& [variable, domain] : solution.domains) {
    const auto text = now(variable);
    if (!text || domain.holds(*text)) continue;
    const ColumnId id = logic.row.field_of(variable)->column;
    sources_[id].draw_from(domain, random, fields[id]);
  }
  return !solution.is_impossible();
}

}  // namespace flatproof::generate

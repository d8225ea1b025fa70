// Each question is put to the solver with only the rules near the one at issue. Leaving a rule out
// can hide a proof, but never makes a false one.
#include <algorithm>

#include <fmt/format.h>

#include "analyze/lint.hpp"
#include "checks/spec_codes.hpp"
#include "logic/conditions.hpp"
#include "spec/tokens.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using logic::Claim;
using plan::Demand;
using plan::Demands;
using spec::ColumnId;
using spec::TableId;

constexpr std::size_t kNearClaims = 12;

/// A rule on a table also holds for its variants, and is idle only if it is idle in all.
class Idle {
 public:
  void vote(const plan::Rule& rule, const std::string& entry_of_list,
            const std::optional<Remark>& remark) {
    const auto [entry, is_first] = votes_.try_emplace(
        {rule.source->place.file, rule.source->place.line, rule.source->place.column,
         rule.source->id, rule.label + "\n" + entry_of_list});
    if (!remark) entry->second.reset();
    if (remark && is_first) entry->second.emplace(*remark);
  }

  void report(Remarks& remarks) const {
    for (const auto& [rule, remark] : votes_) {
      if (remark) remarks.add(*remark);
    }
  }

 private:
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string, std::string>,
           std::optional<Remark>>
      votes_;
};

/// By its source, since a check may add such a test of its own.
bool tests_for_blanks(const spec::Node& source) {
  for (spec::Tokens tokens(source); tokens.peek().kind != spec::Token::Kind::end; tokens.next()) {
    if ((tokens.at("blank") || tokens.at("filled")) && tokens.at("(", 1)) return true;
  }
  return false;
}

/// Such a rule forbids every filled value on purpose.
bool demands_blank(const plan::Rule& rule) {
  bool does = false;
  if (rule.condition != nullptr &&
      (!rule.source->expected || rule.source->expected->op == spec::Expression::Op::literal)) {
    const bool is_assert = rule.code->name == "ASSERT";
    for_each_node(*rule.condition, [&](const spec::Expression& node) {
      does |= node.op == spec::Expression::Op::literal && node.type == spec::Type::text &&
              node.text.empty();
    });
    does |= is_assert && tests_for_blanks(*rule.source->parameter);
  }
  return does;
}

class RuleLint {
 public:
  RuleLint(Linting& linting, TableId table, Idle& idle)
      : linting_(linting), claims_(linting.claims), logic_(linting.tables[table]), idle_(idle) {}

  void run() {
    for (const bool alone : {true, false}) {
      for (ColumnId column = 0; column < logic_.by_column.size(); ++column)
        lint_column(column, alone);
    }
    for (const Demand& demand : logic_.demands) {
      if (!is_excused(demand) && !demand.is_of_one_field()) lint_joint_rule(demand);
    }
    // Of two rules that say the same, the later is the spare one.
    for (std::size_t i = logic_.demands.size(); i-- > 0;) {
      const Demand& demand = logic_.demands[i];
      if (is_excused(demand) || demand.rule->source->is_from_mapping()) continue;
      std::optional<Remark> never = never_applies(demand);
      idle_.vote(*demand.rule, {}, never ? never : redundant(demand));
      lint_entries(demand);
    }
  }

 private:
  [[nodiscard]] bool is_excused(const Demand& demand) const { return excused_.contains(&demand); }

  [[nodiscard]] Remark about(const Code& code, Severity severity, const plan::Rule& rule,
                             std::string message, std::string help) const {
    return {code,
            severity,
            rule.source->place,
            std::move(message),
            std::move(help),
            linting_.plan.spec.table(rule.source->table).name,
            rule.label,
            rule.source->id};
  }

  [[nodiscard]] Demands around(Claim claim,
                               const std::function<bool(const Demand&)>& wanted) const {
    return logic_.around(claim->variables, kNearClaims,
                         [&](const Demand& each) { return !is_excused(each) && wanted(each); });
  }

  /// The fewest of `others` that make `goal` impossible in any row that can be written.
  std::optional<Demands> refute(Claim goal, const Demands& others) {
    std::vector<Claim> wanted = claims_of(others);
    wanted.insert(wanted.begin(), goal);
    const Claim form = logic_.form_of(wanted);
    wanted.push_back(form);
    if (!is_impossible(claims_, wanted)) return std::nullopt;
    return smallest_clash(claims_, claims_.all({goal, form}), others);
  }

  struct Culprits {
    std::string names;
    bool has_width = false;
  };

  /// The rules, and the layout too if they need it to rule `goal` out.
  Culprits culprits(Claim goal, const Demands& clash, const std::string& file,
                    std::span<const ColumnId> columns) {
    Names names;
    for (const Demand* demand : clash) names.push_back(mention(*demand->rule, file));
    const Claim rules = claims_.all({goal, claims_.all(claims_of(clash))});
    if (is_impossible(claims_, {rules})) return {listed(names, "and")};
    const std::uint32_t width = columns.empty() ? 0 : logic_.table().column(columns[0]).span.width;
    const bool is_by_width =
        width > 0 && is_impossible(claims_, {rules, logic_.row.can_be_written(columns[0])});
    names.push_back(is_by_width ? fmt::format("the column's {}", counted(width, "position"))
                                : "what the layout lets the field hold");
    return {listed(names, "and"), is_by_width};
  }

  void report_clash(Claim goal, const Demands& clash, std::span<const ColumnId> columns,
                    const std::string& what) {
    excused_.insert(clash.begin(), clash.end());
    if (clash.empty()) return;
    const plan::Rule& last =
        *std::ranges::max(clash, {}, [](const Demand* each) {
           return std::pair(!each->rule->source->from_layout, each->rule->source->place.line);
         })->rule;
    const Severity severity = std::ranges::min(clash, {}, [](auto* each) {
                                return each->rule->severity;
                              })->rule->severity;
    const auto [all, is_about_width] = culprits(goal, clash, last.source->place.file, columns);
    const spec::Column* column = columns.empty() ? nullptr : &logic_.table().column(columns[0]);
    if (column != nullptr && is_about_width &&
        std::ranges::all_of(clash, [](auto* each) { return each->rule->source->from_layout; })) {
      // A date format that is too long has its own finding.
      if (column->date && clash.size() == 1 && !last.source->expected) return;
      return linting_.remarks.add(about(codes::kCannotFit, severity, last,
                                        fmt::format("{} {}", what, all),
                                        "widen the column, or correct the key"));
    }
    Remark remark = about(codes::kContradiction, severity, last, fmt::format("{} {}", what, all),
                          clash.size() > 1 ? "these are the fewest that clash: loosen or remove one"
                                           : "loosen or remove it");
    if (column != nullptr) remark.column = column->name;
    linting_.remarks.add(remark);
  }

  void lint_column(ColumnId id, bool alone) {
    const spec::Column& column = logic_.table().column(id);
    const Demands& rules = logic_.by_column[id];
    if (column.absent || rules.empty() ||
        std::ranges::any_of(rules, [&](auto* each) { return is_excused(*each); }))
      return;
    if (!alone && std::ranges::all_of(rules, &Demand::is_of_one_field)) return;
    const Claim filled = logic_.row.filled(id);
    const auto clash = refute(filled, around(filled, [&](const Demand& each) {
                                return !alone || each.is_of_one_field();
                              }));
    if (!clash) return;
    const bool is_meant = std::ranges::any_of(*clash, [&](auto* each) {
      return demands_blank(*each->rule) && each->columns == std::vector{id};
    });
    if (!is_meant)
      report_clash(filled, *clash, std::span(&id, 1),
                   fmt::format("no filled value of `{}` can pass", column.name));
    const auto even_blank =
        is_meant ? refute(logic_.row.blank(id), around(filled, &Demand::is_of_one_field))
                 : std::nullopt;
    if (!even_blank) return;
    Demands both = *clash;
    both.insert(both.end(), even_blank->begin(), even_blank->end());
    report_clash(claims_.yes(), both, {}, fmt::format("no value of `{}` can pass", column.name));
  }

  void lint_joint_rule(const Demand& demand) {
    const plan::Rule& rule = *demand.rule;
    Demands near = around(demand.claim, [&](const Demand& each) { return &each != &demand; });
    const Demands others = near;
    near.insert(near.begin(), &demand);
    if (const auto clash = refute(claims_.yes(), near))
      return report_clash(claims_.yes(), *clash, {},
                          fmt::format("no row of `{}` can pass", logic_.table().name));
    if (!rule.when() || rule.columns.empty() || rule.source->from_layout || demands_blank(rule))
      return;
    const Claim goal =
        claims_.all({applies(logic_.row, *rule.when()), logic_.row.filled(rule.columns[0])});
    const auto clash = refute(goal, near);
    if (!clash || refute(goal, others)) return;
    report_clash(
        goal, *clash, rule.columns,
        fmt::format("where this `when` holds, no filled value of `{}` can pass", rule.label));
  }

  /// What the rules of an enclosing row leave for one of its fields.
  Claim rules_of_enclosing(const spec::ColumnRef& field) {
    const plan::Plan& plan = linting_.plan;
    std::vector<Claim> options;
    for (const TableId member : plan.tables[plan.spec.table(field.table).base].family) {
      plan::TableLogic& outer =
          enclosing_.try_emplace(member, claims_, plan, member, logic::Naming::as_enclosing)
              .first->second;
      if (field.column >= outer.by_column.size()) continue;
      Demands own = outer.by_column[field.column];
      std::erase_if(own, [](auto* each) {
        return !each->is_of_one_field() || each->rule->severity != Severity::error;
      });
      options.push_back(
          claims_.any({outer.row.blank(field.column),
                       claims_.all({outer.form_of(field.column), claims_.all(claims_of(own))})}));
    }
    return claims_.any(options);
  }

  std::optional<Remark> never_applies(const Demand& demand) {
    const plan::Rule& rule = *demand.rule;
    if (!rule.when() || rule.timing == plan::Timing::group || rule.timing == plan::Timing::record)
      return std::nullopt;
    std::vector<Claim> parts{is_true(logic_.row, *rule.when())};
    for (const logic::Variable variable : std::vector(parts[0]->variables)) {
      const auto field = logic_.row.field_of(variable);
      if (field && field->reach == spec::Reach::enclosing)
        parts.push_back(rules_of_enclosing(*field));
    }
    const Claim goal = claims_.all(parts);
    const auto clash = refute(goal, around(goal, [&](auto& each) {
                                return each.is_of_one_field() && &each != &demand &&
                                       each.rule->severity == Severity::error;
                              }));
    if (!clash) return std::nullopt;
    const std::string under =
        clash->empty() ? "" : " in a row that passes " + mention(*clash, rule.source->place.file);
    return about(codes::kNeverApplies, Severity::warning, rule,
                 fmt::format("this rule's `when` is never true{}", under),
                 "check the values that it compares with, letter case included");
  }

  std::optional<Remark> redundant(const Demand& demand) {
    const plan::Rule& rule = *demand.rule;
    const spec::Rule& source = *rule.source;
    const std::string subject = fmt::format("this {}{}", rule.code->name,
                                            rule.label.empty() ? "" : " on `" + rule.label + "`");
    // A column's type and its `equals` say what it means, even where they forbid nothing more.
    const bool only_forbids = source.from_layout
                                  ? rule.code->name == "REGEX" || rule.code->name == "IN_LIST"
                                  : source.place.column > 0 && source.check.place.line > 0;
    if (!only_forbids) return std::nullopt;
    if (const spec::Rule* same = rule.replaced; same != nullptr && same != &source &&
                                                same->severity == source.severity &&
                                                source.message.empty()) {
      return about(codes::kRedundant, Severity::note, rule,
                   fmt::format("{} repeats {}:{}", subject, same->place.file, same->place.line),
                   "take one of them out");
    }
    // Only an overflow could then fail it.
    if (const spec::Expression* test = rule.condition;
        test != nullptr && test->op == spec::Expression::Op::compare &&
        (test->outcomes & spec::Expression::kEqual) != 0 &&
        logic_.row.name_of(test->operands[0]) == logic_.row.name_of(test->operands[1]))
      return about(codes::kRedundant, Severity::note, rule, subject + " can never fail",
                   "it compares a figure with itself");
    const Claim fails = claims_.negation(demand.claim);
    const auto implying = refute(fails, around(fails, [&](const Demand& each) {
                                   return &each != &demand &&
                                          each.rule->severity >= rule.severity &&
                                          !spare_.contains(&each);
                                 }));
    if (!implying) return std::nullopt;
    spare_.insert(&demand);
    const std::string all = culprits(fails, *implying, source.place.file, demand.columns).names;
    return about(
        codes::kRedundant, Severity::note, rule,
        all.empty() ? subject + " can never fail" : fmt::format("{} follows from {}", subject, all),
        "take it out, or tighten it to what was meant");
  }

  void lint_entries(const Demand& demand) {
    const plan::Rule& rule = *demand.rule;
    const Names entries = rule.test->entries();
    if (entries.empty() || spec::is_derived(rule.columns[0])) return;
    const logic::Variable text = logic_.row.variable(rule.columns[0]);
    const Demands others = around(logic_.row.filled(rule.columns[0]), [&](auto& each) {
      return each.is_of_one_field() && &each != &demand;
    });
    const Claim all =
        claims_.all({logic_.form_of(rule.columns[0]), claims_.all(claims_of(others))});
    for (const std::string& entry : entries) {
      const auto known = [&](logic::Variable each) {
        return each == text ? std::optional<std::string_view>(entry) : std::nullopt;
      };
      if (is_blank(entry)) continue;
      if (!solve(claims_, {all}, {known}).is_impossible()) {
        idle_.vote(rule, entry, std::nullopt);
        continue;
      }
      const Claim is_entry = claims_.in(text, claims_.languages.listing({entry}), {});
      const std::string against = culprits(is_entry, refute(is_entry, others).value_or(others),
                                           rule.source->place.file, rule.columns)
                                      .names;
      idle_.vote(rule, entry,
                 about(codes::kDeadEntry, Severity::warning, rule,
                       fmt::format("the entry {} of `{}` cannot pass {}", toml_string(entry),
                                   rule.label, against),
                       "correct the entry, take it out, or loosen the other rule"));
    }
  }

  Linting& linting_;
  logic::Claims& claims_;
  plan::TableLogic& logic_;
  Idle& idle_;
  std::set<const Demand*> excused_;  // for being in a clash, from which anything would follow
  std::set<const Demand*> spare_;
  std::map<TableId, plan::TableLogic> enclosing_;
};

}  // namespace

void lint_rules(Linting& linting) {
  Idle idle;
  for (TableId id = 0; id < linting.tables.size(); ++id) {
    if (linting.plan.spec.table(id).origin != spec::Origin::grouped)
      RuleLint(linting, id, idle).run();
  }
  idle.report(linting.remarks);
}

}  // namespace flatproof::analyze

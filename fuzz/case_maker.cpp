#include "fuzz/case_maker.hpp"

#include <algorithm>

#include "generate/break_rule.hpp"
#include "generate/generate.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

using generate::Target;

constexpr std::uint64_t kMostRows = 6;

bool plant_witness(Target& target, const analyze::Change& change, const analyze::Witness& witness) {
  const spec::Spec& spec = target.workshop.plan.spec;
  const auto table = spec.find_table(change.table);
  const bool is_planted =
      table && edit_row(target, plan::rows_table(spec, *table), [&](const generate::Draft& draft) {
        auto fields = witness.others;
        if (witness.is_of_column) fields.emplace_back(change.column, witness.value);
        for (const auto& [name, text] : fields) {
          if (const auto column = spec.table(draft.row().table).find_column(name))
            draft.row().fields[draft.row().pinned.emplace_back(*column)] = text;
        }
        return true;
      });
  if (is_planted) target.retotal();
  return is_planted;
}

}  // namespace

CaseMaker::CaseMaker(const plan::Plan& plan, std::string spec_path)
    : plan_(plan),
      spec_path_(std::move(spec_path)),
      plausible_(harmless_, generate::Mode::plausible, kMostRows),
      edge_(harmless_, generate::Mode::edge, kMostRows) {}

std::optional<Case> CaseMaker::find(const std::vector<Way>& ways,
                                    const std::function<bool(Case&, const Observed&)>& is_wanted) {
  constexpr std::uint64_t kTriesInARound = 40;
  constexpr std::uint64_t kMostTries = 2 * kMostRows * kTriesInARound;
  // With one seed, all cases would share a row, and a rule that came to refuse it would fail them
  // all.
  Random random(++searches_);
  std::optional<Case> best;
  for (std::uint64_t tries = 0; tries < kMostTries && (!best || best->expected.size() > 1);
       ++tries) {
    // The smallest files first, and at each size the plausible ones.
    const std::uint64_t round = tries / kTriesInARound;
    generate::Workshop& workshop = round % 2 == 0 ? plausible_ : edge_;
    Target target(workshop, generate_load(workshop, 1 + round / 2, random), random);
    if (!ways[tries % ways.size()](target)) continue;
    Case fixture{.spec = spec_path_, .inputs_are_text = true};
    for (spec::LayoutId id = 0; id < target.load.size(); ++id)
      fixture.inputs.push_back(compose::text_of(plan_, id, target.load[id]));
    const Observed observed = observe(plan_, fixture);
    fixture.expected = observed.findings;
    if (is_wanted(fixture, observed) && (!best || fixture.expected.size() < best->expected.size()))
      best = std::move(fixture);
  }
  return best;
}

std::optional<Case> CaseMaker::tripping(const plan::Rule& rule) {
  const std::size_t id = &rule - plan_.rules.data();
  return find({[&](Target& target) { return break_rule(target, harmless_.rules[id]); }},
              [&](Case&, const Observed& observed) { return observed.by_rule[id] > 0; });
}

std::optional<Case> CaseMaker::telling_apart(const plan::Plan& mutant,
                                             const analyze::Changes& changes) {
  std::vector<Way> ways;
  for (const analyze::Change& change : changes) {
    if (change.now_accepted)
      ways.emplace_back([&change](Target& target) {
        return plant_witness(target, change, *change.now_accepted);
      });
    for (const plan::Rule& rule : harmless_.rules) {
      if (equal_ignoring_case(rule.label, change.column) &&
          change.verdict != analyze::Verdict::mixed)
        ways.emplace_back([&rule](Target& target) { return break_rule(target, rule); });
    }
  }
  // A moved boundary shows in a sound file.
  ways.emplace_back([](Target&) { return true; });
  return find(ways, [&](Case& fixture, const Observed& observed) {
    const Observed other = observe(mutant, fixture);
    if (!differences(fixture, other).empty()) return true;
    const auto differs = std::ranges::mismatch(observed.fields, other.fields).in1;
    if (differs != observed.fields.end()) fixture.fields = {*differs};
    return differs != observed.fields.end();
  });
}

}  // namespace flatproof::fuzz

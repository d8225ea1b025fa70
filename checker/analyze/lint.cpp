#include "analyze/lint.hpp"

#include <algorithm>
#include <utility>

#include "checks/codes.hpp"
#include "checks/registry.hpp"
#include "checks/spec_codes.hpp"
#include "engine/load.hpp"
#include "plan/excess.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

const Code& code_of(const Error& mistake) {
  // By `Error::Kind`.
  constexpr std::array kCodes{&codes::kBadSpec,       &codes::kUnknownName, &codes::kOffByOne,
                              &codes::kWidthMismatch, &codes::kPastRowEnd,  &codes::kDialectClash};
  return *kCodes[std::to_underlying(mistake.kind())];
}

void lint_allowances(const std::string& path, Remarks& remarks, const spec::Mistakes& mistakes) {
  const Names names = checks::code_names();
  for (const spec::Allowance& allowance : remarks.unused()) {
    mistakes.attempt([&] {
      const std::string& code = names[allowance.code.index_in(names, "code")];
      // Other commands give these, and another spec may need what a shared layout allows.
      constexpr std::array kOfOthers{&codes::kSilentDamage, &codes::kSurvivingMutant,
                                     &codes::kUntrippedRule, &codes::kTruncated,
                                     &codes::kRoundTrip};
      const bool is_of_lint = !std::ranges::contains(kOfOthers, code, &Code::name);
      if (is_of_lint && allowance.place.file == path)
        remarks.add({codes::kUnusedAllow, Severity::warning, allowance.place,
                     "nothing here gives " + code, "take this [[allow]] out"});
    });
  }
}

}  // namespace

Linting::Linting(const plan::Plan& of, Remarks& into) : plan(of), remarks(into) {
  for (spec::TableId id = 0; id < plan.tables.size(); ++id) tables.emplace_back(claims, plan, id);
}

Names lint(const std::string& path, Remarks& remarks, const spec::Overlay& overlay) {
  if (!overlay) static_cast<void>(spec::read_source(path));
  std::vector<Error> kept;
  const spec::Mistakes mistakes(kept);
  std::optional<plan::Plan> plan;
  try {
    mistakes.attempt([&] { plan.emplace(engine::load(path, {overlay, mistakes}), mistakes); });
  } catch (const spec::Unfinished&) {
    plan.reset();
  }
  if (plan) {
    remarks.heed(plan->spec);
    Linting linting(*plan, remarks);
    lint_layouts(linting);
    lint_markers(linting);
    lint_rules(linting);
    if (plan->mapping) lint_mapping(linting);
    for (const plan::Excess& each : plan::excesses_of_maps(plan->spec))
      remarks.add(
          {codes::kOrchestrateLimit, Severity::warning, each.place, each.message, each.help});
    // Examples are made to the spec, which must be whole for that.
    if (plan->reader && std::ranges::all_of(kept, [](auto& each) {
          return each.kind() == Error::Kind::unknown_name;
        })) {
      const plan::Plan harmless = disguised(*plan);
      Linting of_reader(harmless, remarks);
      lint_reader(of_reader);
    }
    if (kept.empty()) lint_allowances(path, remarks, mistakes);
  }
  remarks.heed({});  // A spec that cannot be loaded cannot excuse itself.
  for (const Error& mistake : kept) {
    const Place place = mistake.place().file.empty() ? Place{path, 1, 1} : mistake.place();
    remarks.add({code_of(mistake), Severity::error, place, mistake.what(), mistake.help()});
  }
  return plan ? plan->spec.files : Names{path};
}

}  // namespace flatproof::analyze

#include "checks/registry.hpp"

#include "checks/codes.hpp"
#include "checks/send_codes.hpp"
#include "checks/spec_codes.hpp"

namespace flatproof::checks {

// One line a check, in the order of the manual.
#define FLATPROOF_CHECKS(CHECK) \
  CHECK(kRequired)              \
  CHECK(kRequiredAny)           \
  CHECK(kMaxSize)               \
  CHECK(kExactSize)             \
  CHECK(kAllowedCharacters)     \
  CHECK(kRegex)                 \
  CHECK(kDate)                  \
  CHECK(kType)                  \
  CHECK(kInList)                \
  CHECK(kDependentFieldNonNull) \
  CHECK(kDependentFieldNull)    \
  CHECK(kLookup)                \
  CHECK(kLookupList)            \
  CHECK(kBalanced)              \
  CHECK(kSumEquals)             \
  CHECK(kMinChildren)           \
  CHECK(kUnique)                \
  CHECK(kAssert)                \
  CHECK(kEntitlement)           \
  CHECK(kNoMatch)               \
  CHECK(kBuild)                 \
  CHECK(kValueMismatch)         \
  CHECK(kTrailerMismatch)

#define FLATPROOF_DECLARE(name) extern const Check name;
#define FLATPROOF_ADDRESS(name) &(name),

FLATPROOF_CHECKS(FLATPROOF_DECLARE)

std::span<const Check* const> all_checks() {
  static constexpr std::array kChecks{FLATPROOF_CHECKS(FLATPROOF_ADDRESS)};
  return kChecks;
}

const Check& check_for(const spec::Rule& rule) {
  Names names;
  for (const Check* check : all_checks()) {
    names.emplace_back(check->is_implied && !rule.from_layout && !rule.is_from_mapping() &&
                               !rule.derivation
                           ? ""
                           : check->code.name);
  }
  return *all_checks()[rule.check.index_in(names, "check")];
}

std::vector<const Code*> all_codes() {
  std::vector<const Code*> all;
  for (const Check* check : all_checks()) all.push_back(&check->code);
  all.insert(all.end(), codes::kAll.begin(), codes::kAll.end());
  all.insert(all.end(), codes::kOfSending.begin(), codes::kOfSending.end());
  all.insert(all.end(), codes::kOfSpecs.begin(), codes::kOfSpecs.end());
  return all;
}

Names code_names() {
  Names names;
  for (const Code* code : all_codes()) names.emplace_back(code->name);
  return names;
}

const Code& code_named(std::string_view name) {
  return *all_codes()[spec::Node::of_text(std::string(name)).index_in(code_names(), "code")];
}

}  // namespace flatproof::checks

#include <absl/strings/str_replace.h>

#include "deliver/sender.hpp"
#include "engine/load.hpp"
#include "fuzz/targets/targets.hpp"

namespace flatproof::targets {
namespace {

/// Answers each call with the next part of the input, and then with nothing.
class Script : public deliver::Connection {
 public:
  explicit Script(std::string_view& rest) : rest_(rest) {}

  deliver::Reply post(const std::string& /*service*/, std::string_view /*envelope*/) override {
    if (rest_.empty()) return {deliver::Reply::Kind::lost, 0, "the line is dead"};
    return {.body = take_part(rest_)};
  }

 private:
  std::string_view& rest_;
};

plan::Plan plan_for(std::string_view operation) {
  const std::string path = FLATPROOF_ROOT "/rules/journal_load.toml";
  const std::string text = absl::StrReplaceAll(
      read_all(*read::open_file(path)), {{"Submit_Accounting_Journal", std::string(operation)}});
  return plan::Plan(engine::load(path, {.overlay = [&](const std::string& wanted) {
                                   return wanted == path ? std::optional(text) : std::nullopt;
                                 }}));
}

struct Load {
  explicit Load(std::string_view operation) : plan(plan_for(operation)) {
    NoFindings ignored;
    engine::Input input{"data", read::open_file(FLATPROOF_ROOT "/fixtures/load/corrected.psv")};
    engine::Checker checker(plan, ignored, {.threads = 1, .observer = &staging});
    consignment.staged = staging.stage([&] { consignment.verdicts = checker.check({&input, 1}); });
  }

  plan::Plan plan;
  deliver::Staging staging{plan};
  deliver::Consignment consignment{};
};

}  // namespace

/// What a server says to each call of one load, which is then verified.
void answers(std::string_view input) {
  static std::array<Load, 2> loads{Load("Submit_Accounting_Journal"),
                                   Load("Import_Accounting_Journal")};
  auto& [plan, staging, consignment] = loads[take_choice(input, loads.size())];
  deliver::Ledger ledger("");
  deliver::Session session(*plan.mapping->service,
                           [&input] { return std::make_unique<Script>(input); }, {});
  const std::vector<deliver::Result> results =
      send(*plan.mapping, consignment, staging, ledger, session, {.calls = 1, .verifies = true});
  require(results.size() == consignment.staged.records, "a record has no outcome");
  for (const deliver::Result& result : results)
    require(result.fate != deliver::Fate::failed || !result.problems.empty(),
            "a record fails for no reason");
}

}  // namespace flatproof::targets

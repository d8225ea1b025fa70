#include "analyze/flips.hpp"

#include "checks/spec_codes.hpp"
#include "engine/work.hpp"

namespace flatproof::analyze {
namespace {

constexpr std::size_t kMostListed = 10'000;

/// One plan's view of a load.
class Outcome : public engine::Observer, public FindingSink {
 public:
  Outcome(const plan::Plan& plan, std::span<engine::Input> load) {
    verdicts_ = engine::Checker(plan, *this, {.observer = this}).check(load);
  }

  std::vector<std::uint64_t> lines;  // by record

  /// A record that it does not know at all is not loaded either.
  [[nodiscard]] bool is_ready(std::uint64_t line) const {
    const auto found = std::ranges::lower_bound(lines, line);
    return found != lines.end() && *found == line && verdicts_.is_ready(found - lines.begin());
  }

  [[nodiscard]] const Finding* reason(std::uint64_t line) const {
    auto found = errors_.lower_bound(line);
    const auto next = std::ranges::upper_bound(lines, line);
    if (found != errors_.end() && (next == lines.end() || found->first < *next))
      return &found->second;
    return verdicts_.all_wait && !errors_.empty() ? &errors_.rbegin()->second : nullptr;
  }

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override {
    if (record == lines.size())
      lines.push_back(work.typed.batch.line(work.typed.batch.rows[index]));
  }

  bool add(const Finding& finding) override {
    if (finding.severity != Severity::warning) errors_.try_emplace(finding.line, finding);
    return errors_.size() < kMostListed;
  }

 private:
  std::map<std::uint64_t, Finding> errors_;  // by line
  engine::Verdicts verdicts_;
};

}  // namespace

void find_flips(const plan::Plan& before, std::span<engine::Input> old_load,
                const plan::Plan& after, std::span<engine::Input> new_load, Remarks& remarks,
                Flips& flips) {
  const Outcome old(before, old_load);
  const Outcome now(after, new_load);
  for (const auto& [ready, waiting] : {std::pair(&old, &now), {&now, &old}}) {
    const bool now_waits = waiting == &now;
    for (const std::uint64_t line : ready->lines) {
      if (!ready->is_ready(line) || waiting->is_ready(line) ||
          ++(now_waits ? flips.now_waiting : flips.now_ready) > kMostListed)
        continue;
      const Finding* reason = waiting->reason(line);
      Finding flip;
      flip.code = codes::kFlipped.name;
      flip.severity = Severity::note;
      flip.file = new_load[0].name;
      flip.line = line;
      flip.rule = now_waits ? "now_waiting" : "now_ready";
      flip.wording.message = now_waits ? Message("this record was ready, and now waits")
                                       : Message("this record waited, and is now ready");
      if (reason != nullptr) {
        flip.wording.help = reason->wording.message;
        flip.record = reason->record;
        flip.table = reason->table;
        flip.column = reason->column;
      }
      remarks.add(std::move(flip));
    }
  }
}

}  // namespace flatproof::analyze

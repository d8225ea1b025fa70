#include "analyze/flips.hpp"

#include "checks/spec_codes.hpp"
#include "engine/work.hpp"

namespace flatproof::analyze {
namespace {

constexpr std::size_t kMostListed = 10'000;

Names places_of_secrets(const spec::Spec& spec) {
  Names places;
  for (const spec::Table& table : spec.tables) {
    for (const spec::ColumnId id : table.all_columns()) {
      const spec::Column& column = table.column(id);
      if (column.sensitive)
        places.push_back(fmt::format("{} {} {} {} {}", table.name, id, column.heading,
                                     column.span.offset, column.span.width));
    }
  }
  return places;
}

/// One plan's view of a load.
class Outcome : public engine::Observer, public FindingSink {
 public:
  Outcome(const plan::Plan& plan, std::span<engine::Input> load) {
    verdicts_ = engine::Checker(plan, *this, {.observer = this}).check(load);
  }

  std::vector<std::uint64_t> lines;  // by record

  /// A record that it does not know at all is not loaded either.
  [[nodiscard]] bool is_ready(std::uint64_t line) const {
    const auto record = record_at(line);
    return record && verdicts_.is_ready(*record);
  }

  /// The record's own finding; or else one among its lines; or one that holds the whole file.
  [[nodiscard]] const Finding* reason(std::uint64_t line) const {
    const auto record = record_at(line);
    if (record && by_record_.contains(*record)) return &by_record_.at(*record);
    const auto found = errors_.lower_bound(line);
    const auto next = std::ranges::upper_bound(lines, line);
    if (found != errors_.end() && (next == lines.end() || found->first < *next) &&
        (!record || !found->second.record_number))
      return &found->second;
    return verdicts_.all_wait && !errors_.empty() ? &errors_.rbegin()->second : nullptr;
  }

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override {
    if (record == lines.size())
      lines.push_back(work.typed.batch.line(work.typed.batch.rows[index]));
  }

  bool add(const Finding& finding) override {
    if (finding.severity == Severity::error) errors_.try_emplace(finding.line, finding);
    // A note says why a record is skipped, unless it has an error too.
    if (finding.severity != Severity::warning && finding.record_number) {
      Finding& known = by_record_.try_emplace(*finding.record_number, finding).first->second;
      if (finding.severity > known.severity) known = finding;
    }
    return (finding.severity == Severity::error ? errors_.size() : by_record_.size()) < kMostListed;
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> record_at(std::uint64_t line) const {
    const auto found = std::ranges::lower_bound(lines, line);
    if (found == lines.end() || *found != line) return std::nullopt;
    return found - lines.begin();
  }

  std::map<std::uint64_t, Finding> errors_;  // by line
  std::map<std::uint64_t, Finding> by_record_;
  engine::Verdicts verdicts_;
};

}  // namespace

void find_flips(const plan::Plan& before, std::span<engine::Input> old_load,
                const plan::Plan& after, std::span<engine::Input> new_load, Remarks& remarks,
                Flips& flips) {
  const Outcome old(before, old_load);
  const Outcome now(after, new_load);
  // Each masks only what it takes for a secret.
  const bool hides_values = places_of_secrets(before.spec) != places_of_secrets(after.spec);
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
        const Message& why = reason->wording.message;
        flip.wording.help = hides_values ? Message("{}", why.text(Reveal::shapes)) : why;
        if (!hides_values) flip.record = reason->record;
        flip.table = reason->table;
        flip.column = reason->column;
      }
      remarks.add(std::move(flip));
    }
  }
}

}  // namespace flatproof::analyze

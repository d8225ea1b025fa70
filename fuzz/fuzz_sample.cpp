#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "checks/spec_codes.hpp"
#include "fuzz/fuzz.hpp"
#include "generate/damage.hpp"

namespace flatproof::fuzz {
namespace {

using compose::Load;
using generate::Damage;
using generate::Target;
using spec::ColumnId;
using spec::TableId;

/// Damage of one kind that passes, in one table.
struct Gap {
  const Damage* damage;
  TableId table;
  std::set<ColumnId> columns{};
  ColumnId first_column = 0;
  std::uint64_t line = 0;  // in the sample
  spec::LayoutId layout = 0;
};

std::string advice(const plan::Plan& plan, const Gap& gap) {
  const spec::Table& table = plan.spec.table(gap.table);
  const auto bare = gap.damage->apply;
  if (bare == generate::repeat_row)
    return "a `key` in [record] or a UNIQUE rule would catch it, as would a trailer that counts "
           "the rows";
  if (bare == generate::lose_row || bare == generate::cut_off)
    return fmt::format(
        "a trailer with equals = \"count({})\" would catch it; ask the sender for one",
        plan.spec.table(table.base).name);
  if (bare == generate::swap_rows)
    return "a column with equals = \"sequence()\", or one that repeats its parent's key, would "
           "catch it";
  Names amounts;
  Names dates;
  Names others;
  for (const ColumnId id : gap.columns) {
    const spec::Column& column = table.columns[id];
    (bare != generate::change_digit || column.type == spec::ColumnType::text
         ? others
         : (column.is_number() ? amounts : dates))
        .push_back(column.name);
  }
  Names ways;
  if (!amounts.empty())
    ways.push_back(fmt::format("a trailer with equals = \"sum({}.{})\"{}", table.name, amounts[0],
                               amounts.size() > 1 ? " and its like" : ""));
  if (!dates.empty()) ways.push_back("an ASSERT on the range of " + listed(dates, "and"));
  if (!others.empty() && bare == generate::change_digit)
    ways.push_back("a LOOKUP or a check digit on " + listed(others, "and"));
  if (!others.empty() && bare != generate::change_digit)
    ways.push_back(
        fmt::format("a REGEX or a list on {}{}", listed(others, "and"),
                    bare == generate::add_stray_escape ? "" : ", or on the column after"));
  return listed(ways, "and") + " would catch it";
}

class Damager {
 public:
  Damager(const plan::Plan& plan, std::uint64_t seed)
      : workshop_(plan, generate::Mode::plausible, kMostRowsInARun), loader_(plan), seed_(seed) {}

  std::vector<Gap> find_gaps(const Loaded& sound, std::uint64_t runs) {
    const Loaded& rewritten = loader_.read(compose::bytes_of(workshop_.plan, sound.rows));
    const Names content = rewritten.content();
    const std::size_t warnings = rewritten.findings.size();
    std::map<std::pair<std::size_t, TableId>, Gap> gaps;
    Random random(seed_);
    for (std::uint64_t run = 0; run < runs; ++run) {
      const std::size_t kind = run % generate::accidents().size();
      const Damage& damage = generate::accidents()[kind];
      Target target(workshop_, sound.rows, random);
      const Gap aimed{&damage,
                      target.row().table,
                      {},
                      target.column,
                      sound.lines[target.layout][target.index],
                      target.layout};
      if (!passes(damage, target, content, warnings)) continue;
      Gap& gap = gaps.try_emplace({kind, aimed.table}, aimed).first->second;
      if (damage.is_of_column) gap.columns.insert(aimed.first_column);
    }
    std::vector<Gap> found;
    found.reserve(gaps.size());
    for (const auto& [key, gap] : gaps) found.push_back(gap);
    return found;
  }

  Failure failure_of(const Gap& gap, const Load& sample) {
    return {describe(gap), {}, reproducer(gap, sample)};
  }

 private:
  bool passes(const Damage& damage, Target& target, const Names& content, std::size_t warnings) {
    if (!damage.apply(target)) return false;
    const Loaded& damaged = loader_.read(target.files());
    return damaged.findings.size() <= warnings &&
           std::ranges::count(damaged.findings, Severity::error, &Finding::severity) == 0 &&
           damaged.content() != content;
  }

  [[nodiscard]] Finding describe(const Gap& gap) const {
    const spec::Table& table = workshop_.plan.spec.table(gap.table);
    Names columns;
    for (const ColumnId id : gap.columns) columns.push_back(table.columns[id].name);
    Finding finding;
    finding.code = codes::kSilentDamage.name;
    finding.severity = Severity::warning;
    finding.rule = gap.damage->name;
    finding.wording = {
        Message("the file still passes after {}, at {}", gap.damage->name,
                columns.empty() ? "a " + table.name + " row"
                                : fmt::format("{} of {}", listed(columns, "or"), table.name)),
        Message("{}", advice(workshop_.plan, gap))};
    finding.file = std::to_string(gap.layout + 1);
    finding.line = gap.line;
    finding.table = table.name;
    finding.column = columns.empty() ? "" : table.columns[gap.first_column].name;
    finding.spec = columns.empty() ? table.place : table.columns[gap.first_column].place;
    return finding;
  }

  Names reproducer(const Gap& gap, const Load& sample) {
    const Property property = [&](const Load& load) -> std::vector<Failure> {
      constexpr int kTries = 12;
      const Names content = loader_.read(compose::bytes_of(workshop_.plan, load)).content();
      Random random(seed_);
      for (int tries = 0; tries < kTries; ++tries) {
        Target target(workshop_, load, random);
        if (!target.aim_at([&](const write::Row& row) { return row.table == gap.table; })) break;
        target.column = gap.first_column;
        if (passes(*gap.damage, target, content, 0)) return {{{}, "passes", target.files()}};
      }
      return {};
    };
    // Made-up rows can give nothing away, so the sample's own are only a last resort.
    constexpr std::uint64_t kMadeUp = 40;
    const bool may_use_sample =
        std::ranges::none_of(workshop_.plan.spec.layouts, &spec::Layout::has_sensitive);
    Search search(workshop_, seed_);
    for (std::uint64_t run = 0; run < kMadeUp + (may_use_sample ? 1 : 0); ++run) {
      const Load load = run < kMadeUp ? search.generate(run + 16) : sample;
      if (auto found = property(load); !found.empty())
        return search.shrink(load, found[0], property).files;
    }
    return {};
  }

  generate::Workshop workshop_;
  Loader loader_;
  std::uint64_t seed_;
};

}  // namespace

std::vector<Failure> fuzz_sample(const plan::Plan& plan, const Names& sample, std::uint64_t seed,
                                 std::uint64_t runs) {
  const Loaded sound = Loader(plan).read(sample);
  const plan::Plan harmless = disguised(plan);
  Damager reproducing(harmless, seed);
  std::vector<Failure> failures;
  for (const Gap& gap : Damager(plan, seed).find_gaps(sound, runs))
    failures.push_back(reproducing.failure_of(gap, sound.rows));
  return failures;
}

}  // namespace flatproof::fuzz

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

bool has_check(const plan::Plan& plan, TableId table, ColumnId column, const Names& checks) {
  return std::ranges::any_of(plan.tables[table].rules, [&](plan::RuleId id) {
    const plan::Rule& rule = plan.rules[id];
    return rule.columns == std::vector{column} && std::ranges::contains(checks, rule.code->name);
  });
}

Names ways_to_see_digits(const plan::Plan& plan, const Gap& gap) {
  const spec::Table& table = plan.spec.table(gap.table);
  Names amounts;
  std::map<std::string, Names> by_way;
  for (const ColumnId id : gap.columns) {
    const spec::Column& column = table.columns[id];
    if (column.is_number() && !is_control(plan.spec, table)) {
      amounts.push_back(column.name);
    } else if (column.type != spec::ColumnType::text) {
      by_way["an ASSERT on the range of "].push_back(column.name);
    } else {
      const bool is_listed = has_check(plan, gap.table, id, {"LOOKUP", "IN_LIST"});
      by_way[is_listed ? "a check digit on " : "a LOOKUP or a check digit on "].push_back(
          column.name);
    }
  }
  Names ways;
  if (!amounts.empty())
    ways.push_back(fmt::format("a trailer with equals = \"sum({}.{})\"{}", table.name, amounts[0],
                               amounts.size() > 1 ? " and its like" : ""));
  for (const auto& [way, names] : by_way) ways.push_back(way + listed(names, "and"));
  return ways;
}

/// Text that moves spoils the next column too, so a rule on either can see it.
Names ways_to_see_moved_text(const plan::Plan& plan, const Gap& gap) {
  const spec::Table& table = plan.spec.table(gap.table);
  Names loose;
  Names all;
  bool follows_damage = false;
  for (const ColumnId id : table.in_order_of_position()) {
    const bool is_damaged = gap.columns.contains(id);
    const bool is_spoilt = std::exchange(
        follows_damage, is_damaged && gap.damage->apply != generate::add_stray_escape);
    if (!is_damaged && !is_spoilt) continue;
    all.push_back(table.columns[id].name);
    if (table.columns[id].type == spec::ColumnType::text &&
        !has_check(plan, gap.table, id, {"REGEX", "LOOKUP", "IN_LIST"}))
      loose.push_back(table.columns[id].name);
  }
  return {loose.empty() ? "a tighter rule on " + listed(all, "or")
                        : "a REGEX or a list on " + listed(loose, "and")};
}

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
  const Names ways = bare == generate::change_digit ? ways_to_see_digits(plan, gap)
                                                    : ways_to_see_moved_text(plan, gap);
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
    if (const auto error =
            std::ranges::find(rewritten.findings, Severity::error, &Finding::severity);
        error != rewritten.findings.end())
      throw Error(
          error->spec,
          fmt::format("the sample cannot be damaged, for it gives {} once it is written afresh",
                      error->code));
    std::map<std::pair<std::size_t, TableId>, Gap> gaps;
    Random random(seed_);
    for (std::uint64_t run = 0; run < runs; ++run) {
      const std::size_t kind = run % generate::accidents().size();
      const Damage& damage = generate::accidents()[kind];
      Target target(workshop_, sound.rows, random);
      if (damage.apply == generate::change_digit && !target.row().inner.empty() &&
          !random.one_in(4))
        target.aim_inside(to_u32(random.below(target.row().inner.size())));
      const Gap aimed{&damage,
                      target.subject().table,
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
           !std::ranges::contains(damaged.findings, Severity::error, &Finding::severity) &&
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
        const auto inside = [&](const write::Row& row) {
          return to_u32(std::ranges::find(row.inner, gap.table, &write::Row::table) -
                        row.inner.begin());
        };
        if (!target.aim_at([&](const write::Row& row) {
              return row.table == gap.table || inside(row) < row.inner.size();
            }))
          break;
        if (target.row().table != gap.table) target.aim_inside(inside(target.row()));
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
  Loaded sound = Loader(plan).read(sample);
  // It is written afresh, a line a row, and a total may count lines.
  for (spec::LayoutId id = 0; id < sound.rows.size(); ++id)
    sound.rows[id] = compose::retotalled(plan, id, sound.rows[id]);
  const plan::Plan harmless = disguised(plan);
  Damager reproducing(harmless, seed);
  std::vector<Failure> failures;
  for (const Gap& gap : Damager(plan, seed).find_gaps(sound, runs))
    failures.push_back(reproducing.failure_of(gap, sound.rows));
  return failures;
}

}  // namespace flatproof::fuzz

#include "infer/measures.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "infer/grid.hpp"
#include "infer/names.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

constexpr std::uint32_t kWidestSummed = 18;
constexpr std::size_t kMostCodes = 6;
constexpr std::size_t kMostCodeColumns = 8;

struct CodeColumn {
  const Column* column;
  std::set<std::string_view> values{};
};

/// Those most like a flag come first: never blank, and with few values.
std::vector<CodeColumn> code_columns(const Table& table) {
  const auto is_plain = [](std::string_view value) {
    return value.size() <= 8 && is_ascii(value) && snake_case(value).size() == value.size();
  };
  std::vector<CodeColumn> all;
  for (const Column& column : table.columns) {
    if (column.sensitive || column.type != spec::ColumnType::text) continue;
    CodeColumn code{&column};
    for (const std::string_view field : table.fields(column.span)) {
      if (code.values.size() <= kMostCodes) code.values.insert(trim(field));
    }
    // Values that never recur are no codes, and some choice of them adds up by chance.
    if (code.values.size() > 1 &&
        code.values.size() <= std::min(kMostCodes, table.rows.size() - 1) &&
        std::ranges::all_of(code.values, is_plain))
      all.push_back(std::move(code));
  }
  std::ranges::stable_sort(all, {}, [](const CodeColumn& code) {
    return std::pair(code.values.contains(""), code.values.size());
  });
  all.resize(std::min(all.size(), kMostCodeColumns));
  return all;
}

class Measurer {
 public:
  Measurer(const Draft& draft, const Scope& scope) : draft_(draft), scope_(scope) {
    gather(scope.sequence, false);
    std::ranges::stable_sort(tables_, std::greater(),
                             [&](std::size_t id) { return draft.tables[id].rows.size(); });
    for (std::size_t id = 0; id < draft.tables.size(); ++id) {
      nothing_.emplace_back(draft.tables[id], draft.is_fixed());
      tallies_.push_back(scope.census.empty() ? tally(id, [](const Row&) { return true; })
                                              : std::vector{scope.census[id]});
    }
  }

  std::vector<Measure> run(bool may_cut) {
    add_counts();
    for (const std::size_t id : tables_) {
      for (const Span span : tallies_[id][0].columns())
        add_sum({.table = id, .span = span}, tallies_[id]);
    }
    for (const std::size_t id : tables_) {
      if (may_cut) add_runs(id);
      if (scope_.census.empty()) add_conditional_sums(id);
    }
    add_hash_totals();
    return std::move(measures_);
  }

 private:
  /// Notes what can come more than once.
  void gather(const Part& part, bool repeats) {
    repeats |= part.repeats && &part != &scope_.sequence;
    if (part.parts.empty() && repeats && !draft_.tables[part.table].is_filler)
      tables_.push_back(part.table);
    if (!part.name.empty() && repeats) groups_.push_back(&part);
    for (const Part& inner : part.parts) gather(inner, repeats);
  }

  template <typename Test>
  [[nodiscard]] std::vector<Tally> tally(std::size_t id, Test test) const {
    std::vector<Tally> tallies(scope_.instances.size(), nothing_[id]);
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      for (const Row* row : rows_in(draft_, draft_.tables[id], scope_.instances[i])) {
        if (test(*row)) tallies[i].add(*row);
      }
    }
    return tallies;
  }

  void add_count(std::string name, std::string expression, const std::vector<std::size_t>& ids,
                 int more = 0) {
    Measure& measure = measures_.emplace_back(Measure{{}, std::move(expression), std::move(name)});
    for (std::size_t i = 0; i < scope_.instances.size(); ++i) {
      Int128 rows = more;
      for (const std::size_t id : ids) rows += tallies_[id][i].rows();
      measure.values.push_back(Decimal::of(rows));
    }
  }

  void add_counts() {
    const auto count_of = [&](std::size_t id) { return "count(" + draft_.tables[id].name + ")"; };
    std::vector<std::size_t> details = tables_;
    for (const Part* group : groups_) {
      std::erase(details, group->parts.front().table);
      std::erase(details, group->parts.back().table);
    }
    for (const std::size_t id : details)
      add_count(draft_.tables[id].name + "_count", count_of(id), {id});
    for (const Part* group : groups_)
      add_count(group->name + "_count", "count(" + group->name + ")", {group->parts.back().table});
    for (const std::vector<std::size_t>& ids : {details, tables_}) {
      Names terms;
      std::ranges::transform(ids, std::back_inserter(terms), count_of);
      if (ids.size() > 1) add_count("record_count", fmt::to_string(fmt::join(terms, " + ")), ids);
    }
    std::vector<std::size_t> all(draft_.tables.size());
    std::ranges::iota(all, 0);
    add_count("line_count", "lines()", all);
    add_count("line_count", "lines() - 1", all, -1);
  }

  void add_sum(Measure measure, std::span<const Tally> tallies) {
    for (const Tally& each : tallies) {
      measure.values.push_back(each.sum(measure.span));
      measure.is_of_one_row &= each.rows() <= 1;
    }
    if (std::ranges::all_of(measure.values, &Decimal::exact))
      measures_.push_back(std::move(measure));
  }

  void add_runs(std::size_t id) {
    const Table& table = draft_.tables[id];
    if (table.rows.size() < 2) return;
    const Grid grid(table);
    const auto is_summed = [&](std::uint32_t at) {
      const auto column =
          std::ranges::find_if(table.columns, [&](auto& each) { return each.span.end() > at; });
      return grid[at].is_digits() && !column->is_marker && !column->date && !column->is_in_total;
    };
    for (std::uint32_t first = 0; first < grid.width(); ++first) {
      if (grid[first].is_zeros()) continue;
      for (std::uint32_t last = first;
           last < first + kWidestSummed && is_summed(last) &&
           (last == first || grid[last].filled >= grid[last - 1].filled);
           ++last) {
        if (!grid[last].is_zeros() && last > first)
          add_sum({.table = id, .span = {first, last - first + 1}, .is_column = false},
                  tallies_[id]);
      }
    }
  }

  /// Debits and credits, which a code tells apart.
  void add_conditional_sums(std::size_t id) {
    for (const auto& [code, values] : code_columns(draft_.tables[id])) {
      std::map<std::string_view, std::vector<Tally>> by_value;
      for (const std::string_view value : values)
        by_value[value] =
            tally(id, [&](const Row& row) { return trim(row.at(code->span)) == value; });
      for (unsigned chosen = 1; chosen + 1 < 1U << by_value.size(); ++chosen)
        add_sums_where(id, *code, by_value, chosen);
    }
  }

  void add_sums_where(std::size_t id, const Column& code,
                      const std::map<std::string_view, std::vector<Tally>>& by_value,
                      unsigned chosen) {
    std::vector<Tally> tallies(scope_.instances.size(), nothing_[id]);
    Names values;
    for (const auto& [value, own] : by_value) {
      if ((std::exchange(chosen, chosen >> 1U) & 1U) == 0) continue;
      values.emplace_back(value);
      for (std::size_t i = 0; i < own.size(); ++i) tallies[i] += own[i];
    }
    const std::string condition =
        values.size() == 1 ? fmt::format("{} = '{}'", code.name, values[0])
                           : fmt::format("{} in ('{}')", code.name, fmt::join(values, "', '"));
    for (const Span span : nothing_[id].columns()) {
      if (span.offset != code.span.offset)
        add_sum(
            {.table = id, .span = span, .code = code.span, .condition = condition, .codes = values},
            tallies);
    }
  }

  void add_hash_totals() {
    constexpr std::uint32_t kFewestKept = 8;
    for (std::size_t i = 0, end = measures_.size(); i < end; ++i) {
      if (!measures_[i].count.empty() || !measures_[i].condition.empty()) continue;
      Int128 modulus = 100'000'000;
      const Decimal largest = std::ranges::max(measures_[i].values);
      for (std::uint32_t kept = kFewestKept;
           largest.scale == 0 && modulus <= largest.units && kept <= kWidestSummed;
           ++kept, modulus *= 10) {
        Measure hash = measures_[i];
        hash.kept_digits = kept;
        for (Decimal& value : hash.values) value = value % Decimal::of(modulus);
        measures_.push_back(std::move(hash));
      }
    }
  }

  const Draft& draft_;
  const Scope& scope_;
  std::vector<std::size_t> tables_;
  std::vector<const Part*> groups_;
  std::vector<Tally> nothing_;               // by table
  std::vector<std::vector<Tally>> tallies_;  // by table, then by instance
  std::vector<Measure> measures_;
};

}  // namespace

std::string sum_text(const Table& table, const Column& addend, const Measure& measure) {
  return fmt::format("sum({}.{}{}{})", table.name, addend.name,
                     measure.condition.empty() ? "" : " where ", measure.condition);
}

std::span<const Row* const> rows_in(const Draft& draft, const Table& table, Part::Stretch stretch) {
  return {std::ranges::lower_bound(table.rows, draft.rows.data() + stretch.begin),
          std::ranges::lower_bound(table.rows, draft.rows.data() + stretch.end)};
}

std::vector<Measure> measures_of(const Draft& draft, const Scope& scope, bool may_cut) {
  return Measurer(draft, scope).run(may_cut);
}

}  // namespace flatproof::infer

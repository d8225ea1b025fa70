#include "engine/groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/locate.hpp"
#include "engine/stray_secret.hpp"

namespace flatproof::engine {
namespace {

/// Past this many waiting rows, one copy of the batch is smaller than a copy of each.
constexpr std::ptrdiff_t kMostKeptSingly = 64;

using Comparison = Recorder::Comparison;

/// How a total that has not failed came through.
Comparison passed(const plan::Rule& rule, const spec::Scope& row, spec::Scratch& scratch) {
  return evaluate(*rule.source->expected, row, scratch).state() == spec::Value::State::unknown
             ? Comparison::not_made
             : Comparison::agrees;
}

}  // namespace

class Groups::ClosedRow : public RowView {
 public:
  ClosedRow(const RowView& row, const plan::Extent& extent, const Open& open)
      : RowView(row), extent_(extent), open_(open) {}

  [[nodiscard]] Decimal total(const spec::Aggregate& aggregate) const override {
    const std::size_t index = extent_.index_of(aggregate);
    if (!aggregate.by) return open_.totals[index];
    // The plain total holds nothing, but knows whether any row was unreadable.
    const auto entry = open_.by_key[index].find(std::string(field(aggregate.by->outer_key).text));
    return open_.totals[index] +
           (entry == open_.by_key[index].end() ? Decimal::of(0) : entry->second);
  }
  [[nodiscard]] std::vector<std::uint64_t> lines_adding(const spec::Aggregate& sum,
                                                        const Decimal& amount) const override {
    const std::size_t index = extent_.index_of(sum);
    std::vector<std::uint64_t> lines;
    for (const Amount& each : open_.amounts) {
      if (each.total == index && amount.exact() && each.amount == amount)
        lines.push_back(each.line);
    }
    std::ranges::sort(lines);
    return lines;
  }
  [[nodiscard]] std::string_view extent() const override { return extent_.name; }

 private:
  const plan::Extent& extent_;
  const Open& open_;
};

bool fails(const plan::Rule& rule, const spec::Scope& scope, spec::Scratch& scratch) {
  scratch.forget_text();
  return evaluate(*rule.condition, scope, scratch).objects() &&
         (!rule.when() || evaluate(*rule.when(), scope, scratch).applies());
}

Groups::Groups(const File& file, Recorder& recorder) : file_(file), recorder_(recorder) {
  for (const plan::Extent& extent : file.layout_plan().extents) {
    open_.emplace_back().totals.assign(extent.totals.size(), Decimal::of(0));
    open_.back().by_key.resize(extent.totals.size());
  }
}

void Groups::add_shares(const Work& work, std::size_t extent) {
  Open& open = open_[extent];
  const auto& shares = work.extents[extent].shares;
  auto next = std::ranges::lower_bound(shares, open.stretch, {}, &Share::stretch);
  for (; next != shares.end() && next->stretch == open.stretch; ++next) {
    const Share& share = *next;
    if (!file_.layout_plan().extents[extent].totals[share.total]->by) {
      open.amounts.push_back({share.amount, share.line, share.total});
      continue;
    }
    Decimal& total =
        open.by_key[share.total].try_emplace(std::string(share.key), Decimal::of(0)).first->second;
    total = total + share.amount;
  }
}

void Groups::begin_batch(const Work& work) {
  work_ = &work;
  for (Open& open : open_) {
    open.stretch = 0;
    open.has_stretch = false;
  }
}

/// Most groups close with nothing waiting, so their totals are fetched only when they are needed.
Groups::Open& Groups::up_to_date(std::size_t extent) {
  Open& open = open_[extent];
  if (std::exchange(open.has_stretch, true)) return open;
  if (open.stretch > 0) {
    std::ranges::fill(open.totals, Decimal::of(0));
    for (auto& by_key : open.by_key) by_key.clear();
    open.amounts.clear();
  }
  for (std::size_t i = 0; i < open.totals.size(); ++i) {
    open.totals[i] = open.totals[i] + work_->extents[extent].totals[i][open.stretch];
  }
  add_shares(*work_, extent);
  return open;
}

void Groups::defer(const Work& work, std::uint32_t row, plan::RuleId rule,
                   Recorder::RecordId record) {
  const std::uint32_t extent = file_.plan.rules[rule].extent_at[work.typed.states[row]];
  open_[extent].pending.push_back({nullptr, row, rule, record, may_hold_stray_secret(work, row)});
}

void Groups::end_batch(const Work& work) {
  std::shared_ptr<const TypedBatch> whole;
  for (std::size_t extent = 0; extent < open_.size(); ++extent) {
    Open& open = up_to_date(extent);
    const auto first =
        std::ranges::partition_point(open.pending, [](auto& each) { return each.kept != nullptr; });
    if (open.pending.end() - first > kMostKeptSingly && !whole)
      whole = std::make_shared<TypedBatch>(work.typed);
    std::shared_ptr<const TypedBatch> single;
    std::uint32_t single_row = kNone;
    for (Pending& pending : std::span(first, open.pending.end())) {
      if (!whole && std::exchange(single_row, pending.row) != pending.row)
        single = keep_row(work.typed, pending.row, true);
      pending.kept = whole ? whole : single;
      if (!whole) pending.row = 0;
    }
  }
}

void Groups::end_file(bool complete) {
  // Inner groups close first.
  const auto& extents = file_.layout_plan().extents;
  const spec::Structure& structure = file_.layout().structure;
  std::vector<std::uint32_t> order(open_.size());
  std::ranges::iota(order, 0U);
  const auto depth = [&](std::uint32_t inner) {
    return std::ranges::count_if(extents, [&](auto& outer) {
      return structure.holds_group(outer.group, extents[inner].group);
    });
  };
  std::ranges::stable_sort(order, std::greater(), depth);
  for (const std::uint32_t extent : order) {
    if (!complete) std::ranges::fill(open_[extent].totals, Decimal::unknown());
    close(extent);
  }
}

/// A file's total of batch totals is not also wrong because one of those is.
void Groups::doubt_sums_of(const plan::Rule& rule) {
  if (rule.severity != Severity::error || !rule.source->expected) return;
  for (std::size_t extent = 0; extent < open_.size(); ++extent) {
    const auto& totals = file_.layout_plan().extents[extent].totals;
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const spec::Expression& term = totals[i]->term;
      if (term.op == spec::Expression::Op::column &&
          file_.spec().shares_rows(term.column.table, rule.table) &&
          term.column.column == rule.columns[0]) {
        up_to_date(extent).totals[i] = Decimal::unknown();
      }
    }
  }
}

void Groups::close(std::uint32_t extent) {
  Open& open = up_to_date(extent);
  for (const Pending& pending : open.pending) {
    const plan::Rule& rule = file_.plan.rules[pending.rule];
    const ClosedRow row(RowView(pending.kept ? *pending.kept : work_->typed, pending.row),
                        file_.layout_plan().extents[extent], open);
    const bool is_wrong = fails(rule, row, scratch_);
    if (rule.source->expected && row.role() == Role::control)
      recorder_.note_total(rule, row, is_wrong ? Comparison::differs : passed(rule, row, scratch_),
                           file_.layout_plan().extents[extent].group == spec::Structure::kFile);
    if (!is_wrong) continue;
    doubt_sums_of(rule);
    recorder_.report(pending.rule, pending.record, [&](Finding& finding) {
      Locator(row, recorder_.wants_excerpts()).at_rule(finding, rule);
      finding.wording = rule.test->describe(row);
      recorder_.hide_values(pending.may_hold_secret);
    });
  }
  open.pending.clear();
}

}  // namespace flatproof::engine

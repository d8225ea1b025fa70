#include "engine/groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/locate.hpp"

namespace flatproof::engine {
namespace {

/// Past this many waiting rows, one copy of the batch is smaller than a copy of each.
constexpr std::ptrdiff_t kMostKeptSingly = 64;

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

void Groups::add_keyed_shares(const Work& work, std::size_t extent) {
  Open& open = open_[extent];
  const auto& shares = work.extents[extent].keyed;
  auto next = std::ranges::lower_bound(shares, open.stretch, {}, &KeyedShare::stretch);
  for (; next != shares.end() && next->stretch == open.stretch; ++next) {
    const KeyedShare& share = *next;
    Decimal& total =
        open.by_key[share.total].try_emplace(std::string(share.key), Decimal::of(0)).first->second;
    total = total + share.amount;
  }
}

void Groups::begin_batch(const Work& work) {
  for (std::size_t extent = 0; extent < open_.size(); ++extent) {
    Open& open = open_[extent];
    open.stretch = 0;
    for (std::size_t i = 0; i < open.totals.size(); ++i) {
      open.totals[i] = open.totals[i] + work.extents[extent].totals[i][0];
    }
    add_keyed_shares(work, extent);
  }
}

void Groups::cross(const Work& work, const Boundary& boundary) {
  Open& open = open_[boundary.extent];
  if (!open.pending.empty()) close(boundary.extent, &work.typed);
  ++open.stretch;
  for (std::size_t i = 0; i < open.totals.size(); ++i) {
    open.totals[i] = work.extents[boundary.extent].totals[i][open.stretch];
    if (!open.by_key[i].empty()) open.by_key[i].clear();
  }
  if (!work.extents[boundary.extent].keyed.empty()) add_keyed_shares(work, boundary.extent);
}

void Groups::defer(const Work& work, std::uint32_t row, plan::RuleId rule,
                   Recorder::RecordId record) {
  const std::uint32_t extent = file_.plan.rules[rule].extent_at[work.typed.states[row]];
  open_[extent].pending.push_back({nullptr, row, rule, record});
}

void Groups::end_batch(const Work& work) {
  std::shared_ptr<const TypedBatch> whole;
  for (Open& open : open_) {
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
  std::iota(order.begin(), order.end(), 0U);
  const auto depth = [&](std::uint32_t inner) {
    return std::ranges::count_if(extents, [&](auto& outer) {
      return structure.holds_group(outer.group, extents[inner].group);
    });
  };
  std::ranges::stable_sort(order, std::greater(), depth);
  for (const std::uint32_t extent : order) {
    if (!complete) std::ranges::fill(open_[extent].totals, Decimal::unknown());
    close(extent, nullptr);
  }
}

void Groups::close(std::uint32_t extent, const TypedBatch* in_hand) {
  Open& open = open_[extent];
  for (const Pending& pending : open.pending) {
    const plan::Rule& rule = file_.plan.rules[pending.rule];
    const ClosedRow row(RowView(pending.kept ? *pending.kept : *in_hand, pending.row),
                        file_.layout_plan().extents[extent], open);
    if (!fails(rule, row, scratch_)) continue;
    recorder_.report(pending.rule, pending.record, [&](Finding& finding) {
      Locator(row, recorder_.wants_excerpts()).at_rule(finding, rule);
      finding.wording = rule.test->describe(row);
    });
  }
  open.pending.clear();
}

}  // namespace flatproof::engine

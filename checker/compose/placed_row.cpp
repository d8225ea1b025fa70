#include "compose/placed_row.hpp"

#include <algorithm>

#include "engine/row_view.hpp"
#include "read/plain_reader.hpp"
#include "value/text.hpp"

namespace flatproof::compose {
namespace {

/// A batch of one row.
class OneRow : public checks::Rows {
 public:
  OneRow(const spec::Scope& row, TableId table) : row_(row), table_(table) {}

  [[nodiscard]] std::span<const std::uint32_t> all() const override { return {&cell_.row, 1}; }

  std::span<const Cell> filled(ColumnId column) override {
    const std::string_view text = row_.field({table_, column}).text;
    padded_.assign(kPadding, '\0').append(text).append(kPadding, '\0');
    cell_ = {&padded_[kPadding], to_u32(text.size()), 0};
    return {&cell_, is_blank(text) ? 0U : 1U};
  }

  std::span<const Decimal> numbers(ColumnId column, const NumberFormat& format) override {
    const std::size_t count = filled(column).size();
    number_ = parse_number(cell_.text(), format);
    return {&number_, count};
  }

  const spec::Scope& scope(std::uint32_t /*row*/) override { return row_; }

  spec::Values evaluate(const spec::Expression& expression) override {
    thread_local spec::Scratch scratch;
    scratch.forget_text();
    value_ = spec::evaluate(expression, row_, scratch);
    return {&value_, 0};
  }

  void find_misses(ColumnId column, checks::RowList& misses) override {
    if (row_.field({table_, column}).is_miss) misses.push_back(0);
  }

 private:
  const spec::Scope& row_;
  TableId table_;
  std::string padded_;
  Cell cell_{};
  Decimal number_{};
  spec::Value value_{};
};

/// A row and each of its continuations.
Decimal lines_of(const spec::Spec& spec, const Row& row) {
  const spec::Framing& framing = spec.layout_of(row.table).framing;
  const bool may_go_on = row.written && !framing.continuation.empty();
  return Decimal::of(1 + (may_go_on ? read::count_line_ends(*row.written, framing) : 0));
}

}  // namespace

void Totals::add(const plan::Plan& plan, const PlacedRow& placed, int sign) {
  thread_local spec::Scratch scratch;
  const auto add_share = [&](std::size_t index, std::uint32_t inner) {
    const spec::Aggregate& total = *extent->totals[index];
    const RowScope scope(plan, placed, inner);
    if (scope.row().table != total.table && plan.spec.table(scope.row().table).base != total.table)
      return;
    scratch.forget_text();
    const spec::Value share = evaluate(total.term, scope, scratch);
    if (!share.known()) return;
    Decimal& sum =
        !total.by
            ? sums[index]
            : by_key
                  .try_emplace(
                      {index, std::string(scope.field({total.table, total.by->own_key}).text)},
                      Decimal::of(0))
                  .first->second;
    sum = sign > 0 ? sum + share.number() : sum - share.number();
  };
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const spec::Aggregate::Over over = extent->totals[index]->over;
    if (over == spec::Aggregate::Over::lines)
      sums[index] = sums[index] + lines_of(plan.spec, placed.row) * Decimal::of(sign);
    if (over != spec::Aggregate::Over::table) continue;
    add_share(index, kNone);
    for (std::uint32_t inner = 0; inner < placed.row.inner.size(); ++inner) add_share(index, inner);
  }
}

const Row* RowScope::follow(const spec::ColumnRef& ref) const {
  if (ref.reach == spec::Reach::own) return &row();
  if (inner_ != kNone && ref.reach == spec::Reach::previous)
    return sequence() > 1 ? &placed_.row.inner[inner_ - 1] : nullptr;
  if (inner_ != kNone && plan_.spec.shares_rows(ref.table, placed_.row.table)) return &placed_.row;
  const plan::LayoutPlan& layout = plan_.layouts[plan_.spec.table(placed_.row.table).layout];
  const std::uint32_t link = layout.link_of(engine::link_for(plan_.spec, ref));
  return link < placed_.links.size() && placed_.links[link] ? &placed_.links[link]->row : nullptr;
}

spec::Field RowScope::field(const spec::ColumnRef& ref) const {
  const Row* source = follow(ref);
  if (source == nullptr) return {&plan_.spec.table(ref.table).column(ref.column), {}};
  return write::OwnFields(plan_.spec, *source, source == &row() ? this : nullptr).field(ref);
}

std::uint64_t RowScope::sequence() const {
  if (inner_ == kNone) return placed_.sequence;
  return std::ranges::count(std::span(placed_.row.inner).first(inner_ + 1), row().table,
                            &Row::table);
}

Decimal RowScope::total(const spec::Aggregate& aggregate) const {
  if (totals_ == nullptr) return Decimal::unknown();
  const std::size_t index = totals_->extent->index_of(aggregate);
  if (!aggregate.by) return totals_->sums[index];
  const auto entry =
      totals_->by_key.find({index, std::string(field(aggregate.by->outer_key).text)});
  return entry == totals_->by_key.end() ? Decimal::of(0) : entry->second;
}

bool fails(const plan::Rule& rule, const spec::Scope& row) {
  OneRow rows(row, rule.table);
  checks::RowList failures;
  rule.test->find_failures(rows, failures);
  return !failures.empty() && !lapses(rule, row) &&
         (!rule.when() || rows.evaluate(*rule.when())[0].applies());
}

std::optional<std::string> expected_text(const plan::Rule& rule, const RowScope& row) {
  thread_local spec::Scratch scratch;
  scratch.forget_text();
  const spec::Expression& expected = *rule.source->expected;
  const spec::Value value = evaluate(expected, row, scratch);
  if (!value.known()) return std::nullopt;
  return write::spell(value, expected.type, *row.field({rule.table, rule.columns[0]}).column);
}

}  // namespace flatproof::compose

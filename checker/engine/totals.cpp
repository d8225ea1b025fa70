// A batch's share of each count and sum.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/inspect.hpp"

namespace flatproof::engine {
namespace {

using spec::Aggregate;
using Op = spec::Expression::Op;

/// The amounts that are remembered from the start of a file, over all the totals of a group.
constexpr std::uint64_t kMostExplained = 100'000;

class Adder {
 public:
  Adder(Work& work, Stretches& stretches, std::uint32_t index, std::uint64_t explained_rows)
      : work_(work),
        stretches_(stretches),
        stretch_of_(stretches.of_row.data()),
        index_(index),
        totals_(stretches.totals[index].data()),
        explained_rows_(explained_rows) {}

  void add(const Aggregate& total) {
    if (total.over == Aggregate::Over::lines) {
      if (work_.file().framing.continuation.empty()) return count_all();
      for (std::uint32_t row = 0; row < work_.size(); ++row) at(row).units += lines_of(row);
    } else if (total.over == Aggregate::Over::group) {
      const std::uint32_t extent = work_.file().layout_plan().extent_of_group[total.group];
      for (const Boundary& boundary : work_.boundaries) {
        if (boundary.opens && boundary.extent == extent) ++at(boundary.row).units;
      }
    } else {
      for (const TableId table : work_.file().plan.tables[total.table].family)
        add_rows(total, table);
    }
  }

 private:
  /// A row and each of its continuations.
  [[nodiscard]] std::size_t lines_of(std::uint32_t row) const {
    const std::string& continuation = work_.file().framing.continuation;
    const std::string_view text = work_.typed.batch.text(work_.typed.batch.rows[row]);
    std::size_t lines = 1;
    for (std::size_t at = 0; (at = text.find(continuation, at + 1)) != std::string_view::npos;) {
      if (read::line_end_size(text.substr(at - 1), work_.file().framing) > 0) ++lines;
    }
    return lines;
  }

  Decimal& at(std::uint32_t row) {
    return totals_[stretch_of_[host_rows_ != nullptr ? host_rows_[row] : row]];
  }

  /// Adds `amount_of(i)` to the stretch of `row_of(i)`. The running sum stays in registers: through
  /// memory, each addition would wait for the one before.
  template <typename RowOf, typename AmountOf>
  void add_each(std::size_t count, RowOf row_of, AmountOf amount_of) {
    for (std::size_t i = 0; i < count && row_of(i) < listed_rows_; ++i)
      remember(row_of(i), amount_of(i));
    if (stretches_.starts.size() * 16 > count || host_rows_ != nullptr) {
      for (std::size_t i = 0; i < count; ++i) at(row_of(i)) = at(row_of(i)) + amount_of(i);
      return;
    }
    for (std::size_t i = 0; i < count;) {
      const std::uint32_t stretch = stretch_of_[row_of(i)];
      const std::uint32_t end =
          stretch < stretches_.starts.size() ? stretches_.starts[stretch] : kNone;
      Sum sum(totals_[stretch]);
      for (; i < count && row_of(i) < end; ++i) sum.add(amount_of(i));
      totals_[stretch] = sum.total();
    }
  }

  void list_share(std::uint32_t row, std::string_view key, const Decimal& amount) {
    const std::uint32_t outer = host_rows_ != nullptr ? host_rows_[row] : row;
    const read::Batch& batch = work_.typed.batch;
    stretches_.shares.push_back(
        {stretch_of_[outer], index_, batch.line(batch.rows[outer]), key, amount});
  }

  void remember(std::uint32_t row, const Decimal& amount) {
    if (amount.exact() && amount.units != 0) list_share(row, {}, amount);
  }

  void add_rows(const Aggregate& total, TableId table) {
    host_rows_ = nullptr;
    listed_rows_ =
        total.value ? to_u32(explained_rows_ - std::min(explained_rows_, work_.typed.rows_before))
                    : 0;
    if (const auto& embedded = work_.embedded[table]) {
      for (const std::uint32_t host : embedded->unreadable_hosts) at(host) = Decimal::unknown();
      const auto& hosts = embedded->typed.host_rows;
      host_rows_ = hosts.data();
      listed_rows_ = to_u32(std::ranges::lower_bound(hosts, listed_rows_) - hosts.begin());
    }
    if (!total.value && !total.where && !total.by) {
      return count_rows(work_.batch_of(table).rows_of[table]);
    }
    Columns& columns = work_.columns[table];
    for (const std::uint32_t row : columns.malformed()) at(row) = Decimal::unknown();
    if (columns.all().empty()) return;
    if (!total.where && !total.by && total.value->op == Op::column &&
        total.value->column.reach == spec::Reach::own &&
        !spec::is_derived(total.value->column.column)) {
      add_column(columns, work_.file().spec().table(table), total.value->column.column);
    } else {
      add_values(columns, total, table);
    }
  }

  void count_all() {
    const auto& starts = stretches_.starts;
    for (std::size_t i = 0; i <= starts.size(); ++i) {
      totals_[i].units +=
          (i < starts.size() ? starts[i] : work_.size()) - (i > 0 ? starts[i - 1] : 0);
    }
  }

  void count_rows(std::span<const std::uint32_t> rows) {
    if (stretches_.starts.empty()) {
      totals_[0].units += rows.size();
    } else if (rows.size() == work_.size() && host_rows_ == nullptr) {
      count_all();
    } else {
      for (const std::uint32_t row : rows) ++at(row).units;
    }
  }

  void add_column(Columns& columns, const spec::Table& table, ColumnId column) {
    const Decimal* number = columns.numbers(column, table.columns[column].number).data();
    const auto cells = columns.filled(column);
    add_each(
        cells.size(), [&](std::size_t i) { return cells[i].row; },
        [&](std::size_t i) { return number[i]; });
  }

  void add_values(Columns& columns, const Aggregate& total, TableId table) {
    const spec::Values values = columns.evaluate(total.term);
    const auto rows = columns.all();
    const auto amount_of = [&](std::size_t i) {
      const spec::Value& value = values[i];
      if (value.known()) [[likely]] {
        return value.number();
      }
      if (value.state() == spec::Value::State::blank) return Decimal::of(0);
      return value.failed() ? Decimal::overflow() : Decimal::unknown();
    };
    if (!total.by) return add_each(rows.size(), [&](std::size_t i) { return rows[i]; }, amount_of);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      list_share(rows[i], RowView(work_.batch_of(table), rows[i]).own_field(total.by->own_key).text,
                 amount_of(i));
    }
  }

  Work& work_;
  Stretches& stretches_;
  const std::uint32_t* stretch_of_;
  std::uint32_t index_;
  Decimal* totals_;
  std::uint64_t explained_rows_;
  std::uint32_t listed_rows_ = 0;  // those of them that are in this batch
  const std::uint32_t* host_rows_ = nullptr;
};

}  // namespace

void add_up(Work& work, const plan::Extent& extent, Stretches& stretches) {
  auto& of_row = stretches.of_row;
  of_row.resize(work.size());
  std::ranges::fill(of_row, 0);
  for (const std::uint32_t start : stretches.starts) ++of_row[start];
  if (!stretches.starts.empty()) std::inclusive_scan(of_row.begin(), of_row.end(), of_row.begin());

  stretches.shares.clear();
  stretches.totals.resize(extent.totals.size());
  for (std::size_t i = 0; i < extent.totals.size(); ++i) {
    RawVector<Decimal>& totals = stretches.totals[i];
    totals.resize(stretches.starts.size() + 1);
    std::memset(totals.data(), 0, totals.size() * sizeof(Decimal));  // Zero bytes are an exact 0.
    Adder(work, stretches, to_u32(i),
          &stretches == &work.record_stretches ? 0 : kMostExplained / extent.totals.size())
        .add(*extent.totals[i]);
    // Rows may be missing from the groups that end at a misplaced row, as from those it is in.
    for (const std::uint32_t row : work.misplaced) {
      std::fill(&totals[row == 0 ? 0 : of_row[row - 1]], &totals[of_row[row]] + 1,
                Decimal::unknown());
    }
  }
  if (!stretches.starts.empty()) std::ranges::stable_sort(stretches.shares, {}, &Share::stretch);
}

}  // namespace flatproof::engine

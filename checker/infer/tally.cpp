#include "infer/tally.hpp"

#include <algorithm>
#include <utility>

#include "infer/types.hpp"
#include "read/batch.hpp"

namespace flatproof::infer {

Tally::Tally(const Table& table, bool is_fixed)
    : digits_(is_fixed ? table.columns.back().span.end() : 0), recent_(digits_.size()) {
  for (std::uint32_t id = 0; id < table.columns.size(); ++id) {
    Column column = table.columns[id];
    const bool may_be_digits = (!is_fixed || column.is_digits) &&
                               column.type == spec::ColumnType::text && !column.is_marker;
    if (!column.is_number() &&
        !(may_be_digits && take_as_numbers(column, table.fields(column.span))))
      continue;
    column.number.implied_places = 0;
    addends_.push_back({id, column.span, column.number});
  }
}

void Tally::add(const Row& row) {
  count(row.units);
  for (Addend& addend : addends_) {
    const std::string_view field = read::unpadded(row.at(addend.span), spec::Padding::both);
    if (!field.empty()) addend.sum = addend.sum + parse_number(field, addend.format);
  }
}

void Tally::count(std::string_view units) {
  constexpr std::uint64_t kRowsThatFit = 4096;
  const std::size_t size = std::min(units.size(), recent_.size());
  std::uint16_t* __restrict sums = recent_.data();
  for (std::size_t i = 0; i < size; ++i) {
    const auto digit = static_cast<std::uint8_t>(units[i] - '0');
    sums[i] = static_cast<std::uint16_t>(sums[i] + (digit <= 9 ? digit : std::uint8_t{0}));
  }
  if (++rows_ % kRowsThatFit != 0) return;
  for (std::size_t i = 0; i < digits_.size(); ++i) digits_[i] += std::exchange(sums[i], 0);
}

void Tally::add_numbers(
    const std::function<std::span<const Decimal>(std::uint32_t, const NumberFormat&)>& numbers_in) {
  for (Addend& addend : addends_) {
    Sum sum(addend.sum);
    for (const Decimal& number : numbers_in(addend.column, addend.format)) sum.add(number);
    addend.sum = sum.total();
  }
}

Tally& Tally::operator+=(const Tally& other) {
  rows_ += other.rows_;
  for (std::size_t i = 0; i < digits_.size(); ++i)
    digits_[i] += other.digits_at(i) + std::exchange(recent_[i], 0);
  for (std::size_t i = 0; i < addends_.size(); ++i)
    addends_[i].sum = addends_[i].sum + other.addends_[i].sum;
  return *this;
}

std::vector<spec::Span> Tally::columns() const {
  std::vector<spec::Span> spans(addends_.size());
  std::ranges::transform(addends_, spans.begin(), &Addend::span);
  return spans;
}

Decimal Tally::sum(spec::Span span) const {
  for (const Addend& addend : addends_) {
    if (coincide(addend.span, span)) return addend.sum;
  }
  if (span.end() > digits_.size()) return Decimal::unknown();
  Decimal sum = Decimal::of(0);
  for (std::uint32_t i = span.offset; i < span.end(); ++i)
    sum = sum * Decimal::of(10) + Decimal::of(digits_at(i));
  return sum;
}

}  // namespace flatproof::infer

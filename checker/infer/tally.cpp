#include "infer/tally.hpp"

#include <algorithm>

#include "infer/types.hpp"
#include "read/batch.hpp"

namespace flatproof::infer {

Tally::Tally(const Table& table, bool is_fixed)
    : digits_(is_fixed ? table.columns.back().span.end() : 0) {
  for (Column column : table.columns) {
    const bool may_be_digits =
        !is_fixed && column.type == spec::ColumnType::text && !column.is_marker;
    if (!column.is_number() &&
        !(may_be_digits && take_as_numbers(column, table.fields(column.span))))
      continue;
    addends_.push_back({column.span, column.number});
    addends_.back().format.implied_places = 0;
  }
}

void Tally::Addend::add(std::string_view field) {
  field = read::unpadded(field, spec::Padding::both);
  if (!field.empty()) sum = sum + parse_number(field, format);
}

void Tally::add_digits(std::string_view units) {
  const std::size_t size = std::min(units.size(), digits_.size());
  std::uint64_t* __restrict sums = digits_.data();
  for (std::size_t i = 0; i < size; ++i) {
    const auto digit = static_cast<std::uint8_t>(units[i] - '0');
    sums[i] += digit <= 9 ? digit : std::uint8_t{0};
  }
}

Tally& Tally::operator+=(const Tally& other) {
  rows_ += other.rows_;
  for (std::size_t i = 0; i < digits_.size(); ++i) digits_[i] += other.digits_[i];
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
    if (addend.span.offset == span.offset && addend.span.width == span.width) return addend.sum;
  }
  if (span.end() > digits_.size()) return Decimal::unknown();
  Decimal sum = Decimal::of(0);
  for (std::uint32_t i = span.offset; i < span.end(); ++i)
    sum = sum * Decimal::of(10) + Decimal::of(digits_[i]);
  return sum;
}

}  // namespace flatproof::infer

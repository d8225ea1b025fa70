#include "infer/figures.hpp"

#include <algorithm>

#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

/// The same for a number at any scale.
std::string digits_of(const std::vector<Decimal>& values) {
  const auto first = std::ranges::find_if(values, [](auto& value) { return value.units != 0; });
  if (first == values.end()) return {};
  std::string digits = to_string(Decimal::of(first->units));
  return digits.erase(digits.find_last_not_of('0') + 1);
}

}  // namespace

Figures::Figures(const Table& table, std::vector<const Row*> rows, bool may_cut)
    : rows_(std::move(rows)) {
  if (may_cut) add_every_run(table);
  for (const Column& column : table.columns) {
    if (!may_cut && !column.is_marker && !column.date) add(column.span, &column);
  }
}

std::vector<const Figure*> Figures::like(const std::vector<Decimal>& values) const {
  std::vector<const Figure*> found;
  for (auto [entry, last] = by_digits_.equal_range(digits_of(values)); entry != last; ++entry)
    found.push_back(&entry->second);
  return found;
}

const Figure* Figures::at(spec::Span span) const {
  const auto found = std::ranges::find_if(
      by_digits_, [&](const auto& entry) { return coincide(entry.second.span, span); });
  return found != by_digits_.end() ? &found->second : nullptr;
}

bool Figures::all_have(std::uint32_t at, std::string_view any) const {
  return std::ranges::all_of(rows_, [&](const Row* row) {
    return any.contains(at < row->units.size() ? row->units[at] : ' ');
  });
}

void Figures::add(spec::Span span, const Column* column) {
  std::vector<std::string_view> fields;
  fields.reserve(rows_.size());
  for (const Row* row : rows_) fields.push_back(trim(row->at(span)));
  Column probe;
  if (column != nullptr && column->is_number()) {
    probe.number = column->number;
  } else if (!take_as_numbers(probe, fields)) {
    if (rows_[0]->units.empty()) return;
    probe.number = {.whole = true, .sign = Sign::overpunch};
  }
  Figure figure{span, {}, probe.number};
  probe.number.implied_places = 0;
  for (const std::string_view field : fields)
    figure.values.push_back(field.empty() ? Decimal::unknown() : parse_number(field, probe.number));
  if (const std::string digits = digits_of(figure.values);
      !digits.empty() && std::ranges::all_of(figure.values, &Decimal::exact))
    by_digits_.emplace(digits, std::move(figure));
}

void Figures::add_every_run(const Table& table) {
  const std::uint32_t width = table.columns.back().span.end();
  for (std::uint32_t first = 0; first < width; ++first) {
    const bool is_marker =
        !table.marker.empty() && first >= table.marker_at.offset && first < table.marker_at.end();
    if (is_marker || all_have(first, "0 ") || !all_have(first, "0123456789+-$( ")) continue;
    for (std::uint32_t end = first + 1; end <= std::min(first + kWidestFigure, width); ++end) {
      // Zeros after the cents are more likely the next field's.
      const std::size_t point = rows_[0]->at({first, end - first}).find_last_of(".,");
      const bool is_too_long = point != std::string_view::npos && first + point + 3 < end &&
                               all_have(end - 1, "0") && all_have(end, "0123456789");
      if (!all_have(end - 1, " ") && !is_too_long) add({first, end - first});
      if (!all_have(end - 1, "0123456789+-.,$( ")) break;
    }
  }
}

}  // namespace flatproof::infer

#include "infer/state_total.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "infer/columns.hpp"
#include "infer/types.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

/// Whether a column could be made there without cutting one that a total needs.
bool has_room(const Table& table, Span span) {
  return std::ranges::none_of(table.columns, [&](const Column& column) {
    return (column.is_in_total || column.is_marker) && overlap(column.span, span) &&
           (column.is_marker || !coincide(column.span, span));
  });
}

/// A run of digits takes the zeros before it.
Span span_of(const Draft& draft, const Measure& measure) {
  const Table& table = draft.tables[measure.table];
  Span span = measure.span;
  if (measure.is_column) return span;
  const Span around = std::ranges::find_if(table.columns, [&](auto& each) {
                        return each.span.end() >= std::max(span.offset, 1U);
                      })->span;
  const auto is_padding = [&](Span unit) {
    return has_room(table, unit) &&
           std::ranges::all_of(table.fields(unit), [](auto text) { return text == "0"; });
  };
  while (span.offset > around.offset && is_padding({span.offset - 1, 1}))
    span = {span.offset - 1, span.width + 1};
  return span;
}

/// An earlier total may have cut its table otherwise.
bool can_state(const Draft& draft, const Measure& measure) {
  if (!measure.count.empty()) return true;
  const Table& table = draft.tables[measure.table];
  Column probe;
  return has_room(table, span_of(draft, measure)) &&
         take_as_numbers(probe, table.fields(span_of(draft, measure))) &&
         (measure.condition.empty() ||
          std::ranges::any_of(table.columns, [&](const Column& column) {
            return coincide(column.span, measure.code) && column.type == spec::ColumnType::text;
          }));
}

Column& addend_of(Draft& draft, const Measure& measure) {
  Table& table = draft.tables[measure.table];
  if (!measure.condition.empty()) column_at(table, measure.code).is_in_total = true;
  const Span span = span_of(draft, measure);
  Column& column = column_at(table, span);
  if (!column.is_number()) {
    drop_type(column);
    take_as_numbers(column, table.fields(span));
    // It only looked like an account's number.
    if (table.rows[0]->at(span).starts_with("00")) column.sensitive = looks_sensitive(column, {});
  }
  column.is_in_total = true;
  if (column.heading.empty() && column.name.starts_with("text_"))
    column.name.replace(0, 4, "number");
  if (column.heading.empty()) column.doubts.clear();
  return column;
}

void share_places(int places, Column& total, Column& addend) {
  const auto imply = [](Column& column, int implied) {
    if (implied == 0 || !column.number.whole) return;
    column.type = spec::ColumnType::decimal;
    column.number.implied_places = implied;
  };
  if (places != 0) return imply(places > 0 ? total : addend, std::abs(places));
  if (!total.number.whole || !addend.number.whole) return;
  const int known = std::max(total.number.implied_places, addend.number.implied_places);
  imply(total, known);
  imply(addend, known);
  if (known == 0 && addend.heading.empty())
    addend.doubts = {"if this is money, it and its totals need type = \"decimal\" and a `scale`"};
}

}  // namespace

Column* state_total(Draft& draft, Table& table, Span span, const Measure& measure, int places,
                    Namer& namer) {
  if (!has_room(table, span) || !can_state(draft, measure)) return nullptr;
  Column& column = column_at(table, span);
  if (!column.is_number()) {
    drop_type(column);
    if (!take_as_numbers(column, table.fields(span))) return nullptr;
  }
  column.sensitive = false;
  column.is_in_total = true;
  if (column.heading.empty()) column.doubts.clear();
  column.equals = measure.count;
  std::string name = measure.name;
  if (measure.count.empty()) {
    Column& addend = addend_of(draft, measure);
    share_places(places, column, addend);
    // Another file's total may be below zero.
    if (addend.number.sign == Sign::brackets && column.number.sign == Sign::leading)
      column.number.sign = Sign::brackets;
    name = "total_" + addend.name;
    column.equals = sum_text(draft.tables[measure.table], addend, measure);
    if (measure.kept_digits > 0) column.equals += " % 1" + std::string(measure.kept_digits, '0');
  }
  if (column.heading.empty()) column.name = namer.name(name, "");
  if (measure.count == "lines() - 1")
    column.doubts.emplace_back(
        "it counts the header or the trailer, but not both; or the sample is one row out");
  if (!measure.condition.empty())
    column.doubts.emplace_back("the condition has only the codes that the sample does");
  return &column;
}

}  // namespace flatproof::infer

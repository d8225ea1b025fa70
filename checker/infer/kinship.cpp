#include "infer/kinship.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "infer/names.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

const Column* column_with(const Table& table, spec::Span span) {
  const auto found = std::ranges::find_if(
      table.columns, [&](const Column& column) { return coincide(column.span, span); });
  return found != table.columns.end() ? &*found : nullptr;
}

/// With S and H for Soll and Haben.
bool names_code(const Column& figure, const std::string& code) {
  return (has_word(figure.heading, "debit debits") && has_word(code, "d dr db s debit")) ||
         (has_word(figure.heading, "credit credits") && has_word(code, "c cr h credit")) ||
         (!code.empty() && has_word(figure.heading + " " + figure.notes, to_lower(code)));
}

bool is_near(const Decimal& stated, const Decimal& sum) {
  constexpr Int128 kLeastThatTells = 1000;
  return abs(stated).units >= kLeastThatTells && abs(stated - sum) * Decimal::of(50) < abs(sum);
}

}  // namespace

const Column* addend_in(const Draft& draft, const Measure& measure) {
  return measure.count.empty() && measure.kept_digits == 0
             ? column_with(draft.tables[measure.table], measure.span)
             : nullptr;
}

int kinship(const Draft& draft, const Table& table, spec::Span span, const Measure& measure) {
  const Column* figure = column_with(table, span);
  const Column* addend = addend_in(draft, measure);
  if (figure == nullptr || addend == nullptr) return 0;
  const std::string words = absl::StrReplaceAll(snake_case(addend->heading), {{"_", " "}});
  const bool is_under =
      !draft.is_fixed() && figure->heading.empty() && span.offset == measure.span.offset;
  const bool names_codes =
      !measure.codes.empty() &&
      std::ranges::all_of(measure.codes, [&](auto& code) { return names_code(*figure, code); });
  // A condition must earn its place.
  return (is_under || has_word(figure->heading, words) ? 2 : 0) + (names_codes ? 1 : 0) +
         (measure.codes.empty() ? 2 : 0);
}

void doubt_near_sums(const Draft& draft, Table& table, const Figures& figures,
                     const std::vector<Measure>& measures) {
  for (Column& column : table.columns) {
    const Figure* figure = figures.at(column.span);
    if (figure == nullptr || !column.is_number() || !column.equals.empty()) continue;
    for (const Measure& measure : measures) {
      const Column* addend = addend_in(draft, measure);
      if (addend == nullptr || !measure.codes.empty() || measure.is_of_one_row ||
          !std::ranges::equal(figure->values, measure.values, is_near))
        continue;
      column.doubts.push_back(fmt::format(
          "it is within 2% of {}, but differs; if the sample is wrong, add that as `equals`",
          sum_text(draft.tables[measure.table], *addend, measure)));
      break;
    }
  }
}

}  // namespace flatproof::infer

// With no sample, the order of the tables and their totals follow from their names.
#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "infer/names.hpp"
#include "infer/sheet.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

/// `batch` is the name of the group between the header and this trailer, if there is one.
void guess_totals(Table& trailer, const Table& detail, const std::string& batch) {
  std::vector<const Column*> amounts;
  for (const Column& column : detail.columns) {
    if (column.type == spec::ColumnType::decimal) amounts.push_back(&column);
  }
  // `total_tax_amount` is not the sum of `amount`.
  std::ranges::stable_sort(amounts, std::greater(),
                           [](const Column* amount) { return amount->name.size(); });
  for (Column& column : trailer.columns) {
    const auto named = std::ranges::find_if(amounts, [&](const Column* amount) {
      return amounts.size() == 1 || column.name.contains(amount->name);
    });
    if (column.type == spec::ColumnType::integer && has_word(column.name, "count records rows")) {
      const bool is_of_batches = !batch.empty() && has_word(column.name, "batch batches");
      const bool is_of_all = has_word(column.notes, "include includes including") &&
                             has_word(column.notes, "header headers trailer");
      column.equals =
          is_of_all ? "lines()" : fmt::format("count({})", is_of_batches ? batch : detail.name);
    } else if (column.type == spec::ColumnType::decimal && named != amounts.end() &&
               has_word(column.name, "debit debits credit credits") ==
                   has_word((*named)->name, "debit credit")) {
      column.equals = fmt::format("sum({}.{})", detail.name, (*named)->name);
    } else {
      continue;
    }
    column.sensitive = false;
    column.doubts.emplace_back("`equals` rests on its name alone");
  }
}

/// Of tables `first` up to `end`: a header, what repeats, and a trailer.
Part sequence_of(Draft& draft, std::size_t first, std::size_t end, Namer& namer) {
  const auto is_header = [&](std::size_t id) { return has_word(draft.tables[id].name, "header"); };
  const auto is_trailer = [&](std::size_t id) {
    return has_word(draft.tables[id].name, "trailer footer control total totals");
  };
  Part sequence;
  if (end - first > 1 && is_header(first)) sequence.parts.push_back({.table = first++});
  const bool has_trailer = end - first > 1 && is_trailer(end - 1);
  if (has_trailer) --end;

  Part middle{.table = first, .is_choice = true};
  if (end - first > 1 && is_header(first)) {
    middle = sequence_of(draft, first, end, namer);
    middle.name = namer.name("batch", "");
  } else if (end - first > 1) {
    for (std::size_t id = first; id < end; ++id) middle.parts.push_back({.table = id});
  }
  middle.repeats = true;
  sequence.parts.push_back(std::move(middle));
  if (has_trailer) {
    sequence.parts.push_back({.table = end});
    while (first + 1 < end && is_header(first)) ++first;
    guess_totals(draft.tables[end], draft.tables[first], sequence.parts.rbegin()[1].name);
  }
  return sequence;
}

/// For a sheet that has only markers, such as H, D and T.
void name_ends_by_order(Draft& draft) {
  const std::size_t count = draft.tables.size();
  const auto name = [&](Table& table, const char* role) {
    const bool is_likely = count > 2 || (count == 2 && to_lower(table.marker).starts_with(role[0]));
    if (!table.name.empty() || !is_likely) return;
    table.name = role;
    table.doubts.push_back(fmt::format("it is taken for the {} by its place in the sheet", role));
  };
  name(draft.tables.front(), "header");
  name(draft.tables.back(), "trailer");
}

}  // namespace

void draft_from_sheet(const Sheet& sheet, Draft& draft) {
  draft.framing.format = sheet.has_widths ? spec::Format::fixed : spec::Format::delimited;
  draft.doubts.emplace_back(
      sheet.has_widths
          ? "no sample has been seen, so the encoding and the padding are guesses"
          : "no sample has been seen, so the separator, the quote and the header row are guesses");
  if (!sheet.separator.empty()) draft.framing.separator = sheet.separator;
  draft.framing.header_row = !sheet.has_widths && sheet.has_header_row && sheet.tables.size() == 1;
  if (sheet.has_only_lengths)
    draft.doubts.emplace_back("the sheet gives only lengths, which a delimited file can have too");
  draft.tables = sheet.tables;
  name_ends_by_order(draft);
  Namer namer;
  for (std::size_t id = 0; id < draft.tables.size(); ++id) {
    Table& table = draft.tables[id];
    table.name = namer.name(draft.tables.size() > 1 ? table.name : "", "detail");
    mark(table, draft.is_fixed());
    if (table.marker.empty() && draft.tables.size() > 1)
      table.doubts.emplace_back("the sheet gives it no marker; add `starts_with` if it has one");
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      const Meaning& meaning = sheet.meanings[id][i];
      Column& column = table.columns[i];
      settle_list(column, draft.is_fixed());
      if (!column.one_of.empty())
        column.doubts.emplace_back("`one_of` rests on the sheet's notes alone");
      if (meaning.lacks_format)
        column.doubts.emplace_back("the sheet calls it a date, but gives no `format`");
      if (meaning.has_point || column.number.implied_places == 0) continue;
      if (draft.is_fixed()) {
        column.doubts.emplace_back(
            "its point is taken to be implied; if it is written, take out `scale`");
      } else {
        column.number.whole = false;
        column.number.implied_places = 0;
      }
    }
  }
  draft.structure = sequence_of(draft, 0, draft.tables.size(), namer);
  find_echoes(draft, draft.structure);
}

}  // namespace flatproof::infer

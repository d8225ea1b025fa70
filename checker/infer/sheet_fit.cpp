#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "infer/columns.hpp"
#include "infer/dialect.hpp"
#include "infer/proof.hpp"
#include "infer/rows.hpp"
#include "infer/sheet.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;
using Meanings = std::vector<Meaning>;

/// `seen` is the sheet's `column` as the sample spells it.
Column as_number(const Meaning& meaning, const Column& column, Column seen) {
  const bool is_implied = column.number.whole && column.number.implied_places > 0;
  if (seen.number.whole && column.type == spec::ColumnType::decimal && !is_implied) {
    seen.doubts.emplace_back(
        "the sample has no decimal point here; if one is implied, add `scale`");
    seen.number.whole = false;
  }
  if (seen.number.whole) seen.number.implied_places = column.number.implied_places;
  if (seen.number.sign == Sign::leading && column.number.sign == Sign::brackets)
    seen.number.sign = Sign::brackets;
  if (seen.number.sign == Sign::leading && column.number.sign != Sign::leading &&
      !seen.number.is_for_show())
    seen.number.sign = Sign::any;
  if (column.type == spec::ColumnType::decimal) seen.type = column.type;
  return !meaning.has_point || seen.number.whole == column.number.whole ? seen : column;
}

/// Nothing makes a delimited field keep zeros before its digits, unless they are a code's.
bool is_numeric_code(const Column& column, std::span<const std::string_view> fields) {
  const auto is_digits = [](std::string_view field) {
    return std::ranges::all_of(field, is_digit);
  };
  const auto has_zero = [](std::string_view field) { return field.size() > 1 && field[0] == '0'; };
  return column.type == spec::ColumnType::integer && std::ranges::all_of(fields, is_digits) &&
         std::ranges::any_of(fields, has_zero) &&
         !has_word(column.heading, "count total amount hours qty quantity");
}

/// The sheet says what a column is, and the sample how it is spelled.
Column spelled(const Meaning& meaning, const Table& table, bool is_fixed) {
  Column column = meaning.column;
  const std::vector<std::string_view> fields = table.fields(column.span);
  if (!meaning.has_type) {
    find_type(column, fields, is_fixed);
    column.required &= !meaning.is_optional;
  } else if (meaning.lacks_format) {
    if (!take_as_dates(column, fields))
      column.doubts.emplace_back(
          "the sheet calls it a date, but the sample shows no usual `format`");
  } else if (column.is_digits) {
    if (std::ranges::any_of(fields,
                            [](auto field) { return field.starts_with(' ') && !is_blank(field); }))
      column.padding = spec::Padding::before;
  } else if (Column dated = column; column.date && first_misfit(table, column) != nullptr &&
                                    take_as_dates(dated, fields)) {
    column = std::move(dated);
  } else if (!is_fixed && is_numeric_code(column, fields)) {
    drop_type(column);
    column.is_digits = column.one_of.empty();
  } else if (Column seen = column; column.is_number() && take_as_numbers(seen, fields)) {
    column = as_number(meaning, column, std::move(seen));
  }
  column.sensitive |= looks_sensitive(column, fields);
  if (column.type != spec::ColumnType::text && !meaning.column.is_number()) column.max_size = 0;
  return column;
}

/// The share of its typed columns that some row does not fit.
double misfit_of(const Meanings& meanings, const Table& table, bool is_fixed) {
  double typed = 0;
  double misfits = 0;
  for (const Meaning& meaning : meanings) {
    if (meaning.column.type == spec::ColumnType::text && !meaning.column.is_digits) continue;
    ++typed;
    misfits += first_misfit(table, spelled(meaning, table, is_fixed)) != nullptr ? 1 : 0;
  }
  return typed > 0 ? misfits / typed : 0;
}

/// In a delimited file, a field's place is its number and its length a limit.
Meanings by_field(Meanings meanings) {
  std::erase_if(meanings, [](const Meaning& meaning) { return meaning.column.place.line == 0; });
  for (std::uint32_t i = 0; i < meanings.size(); ++i) {
    Column& column = meanings[i].column;
    const std::uint32_t length = meanings[i].digits > 0 ? meanings[i].digits : meanings[i].length;
    const bool is_bounded =
        column.is_number() && std::cmp_greater(length, column.number.implied_places);
    if (column.type == spec::ColumnType::text || is_bounded) column.max_size = length;
    column.max_places = column.number.implied_places;
    column.span = {i, 1};
  }
  return meanings;
}

class Fitter {
 public:
  Fitter(const Sheet& sheet, Draft& draft, std::vector<Finding>& conflicts)
      : sheet_(sheet), draft_(draft), conflicts_(conflicts) {
    if (draft.is_fixed() && !sheet.has_widths)
      throw Error(
          "the sample has fixed widths, but the sheet does not give each field's place or length");
    for (const Meanings& meanings : sheet.meanings)
      meanings_.push_back(draft.is_fixed() ? meanings : by_field(meanings));
  }

  void run() {
    std::multimap<double, std::pair<std::size_t, std::size_t>, std::greater<>> pairs;
    for (std::size_t own = 0; own < draft_.tables.size(); ++own) {
      for (std::size_t theirs = 0; theirs < meanings_.size(); ++theirs)
        pairs.emplace(likeness(draft_.tables[own], theirs), std::pair(own, theirs));
    }
    std::vector<bool> is_fitted(draft_.tables.size());
    std::vector<bool> is_used(meanings_.size());
    for (const auto& [likeness, pair] : pairs) {
      const auto [own, theirs] = pair;
      if (is_fitted[own] || is_used[theirs] || likeness < 0) continue;
      is_fitted[own] = is_used[theirs] = true;
      fit(draft_.tables[own], theirs);
    }
    for (std::size_t id = 0; id < is_fitted.size(); ++id) {
      Table& table = draft_.tables[id];
      if (is_fitted[id] || table.is_filler) continue;
      table.doubts.emplace_back("the sheet has no such table, so its columns come from the sample");
      report(meanings_[0][0].column,
             fmt::format("the sheet has no record type for {} of the sample, the `{}` of the draft",
                         where(*table.rows[0]), table.name));
    }
    for (std::size_t id = 0; id < is_used.size(); ++id) {
      if (!is_used[id]) leave_unseen(id);
    }
  }

 private:
  void report(const Column& at, const std::string& message) {
    conflicts_.push_back(conflict(at.place.line > 0 ? at.place : place_of_sheet(), message,
                                  "the draft follows the sample; ask the sender which is right"));
  }
  [[nodiscard]] Place place_of_sheet() const { return meanings_[0].back().column.place; }

  /// Negative if they cannot be the same.
  [[nodiscard]] double likeness(const Table& table, std::size_t id) const {
    const Table& theirs = sheet_.tables[id];
    if (table.is_filler) return -1;
    if (!theirs.marker.empty() && !table.marker.empty()) {
      if (theirs.marker.starts_with(table.marker) || table.marker.starts_with(theirs.marker))
        return 10;
      if (meanings_.size() > 1) return -1;
    }
    const auto share = [&](std::string_view words) {
      return has_word(table.name, words) == has_word(theirs.name, words) ? 1 : 0;
    };
    const bool is_as_wide =
        meanings_[id].back().column.span.end() == table.columns.back().span.end();
    return 2 * (1 - misfit_of(meanings_[id], table, draft_.is_fixed())) + (is_as_wide ? 2 : 0) +
           (meanings_.size() == 1 && &table == &main_table(draft_) ? 2 : 0) + share("header") +
           share("trailer footer control total totals") +
           (&table - draft_.tables.data() == static_cast<std::ptrdiff_t>(id) ? 0.25 : 0);
  }

  /// A sheet that leaves out the marker can count from 0 with no 0 in it.
  void try_counting_from_zero(Meanings& meanings, Table& table) {
    Meanings moved = meanings;
    for (Meaning& meaning : moved) ++meaning.column.span.offset;
    if (moved.back().column.span.end() > table.columns.back().span.end() ||
        misfit_of(moved, table, true) > 0 || misfit_of(meanings, table, true) == 0)
      return;
    const std::string message = fmt::format(
        "the sample has the fields of `{}` one position later than the sheet does", table.name);
    report(meanings.back().column, message);
    table.doubts.push_back(message);
    meanings = std::move(moved);
    meanings.insert(meanings.begin(), Meaning{.column = {}, .has_type = true});
    meanings[0].column.name = table.marker.empty() ? "filler_1" : "record_type_1";
    meanings[0].column.span = {0, 1};
  }

  /// A header row says where each field is.
  void follow_headings(Meanings& meanings, const Table& table) {
    Meanings ordered;
    std::vector<bool> is_used(meanings.size());
    for (const Column& own : table.columns) {
      const auto found =
          std::ranges::find(meanings, own.name, [](auto& each) { return each.column.name; });
      ordered.push_back(found != meanings.end() ? *found : Meaning{own, true});
      if (found != meanings.end()) is_used[found - meanings.begin()] = true;
    }
    for (std::size_t i = 0; i < meanings.size(); ++i) {
      // Another spelling of the name, in the same place.
      const bool is_renamed =
          !is_used[i] && i < ordered.size() && ordered[i].column.place.line == 0;
      if (is_renamed) ordered[i] = meanings[i];
      if (!is_used[i])
        report(meanings[i].column,
               is_renamed ? fmt::format("the header row calls `{}` `{}`",
                                        meanings[i].column.heading, table.columns[i].heading)
                          : fmt::format("the header row has no `{}`", meanings[i].column.heading));
    }
    for (std::size_t i = 0; i < ordered.size(); ++i) {
      Column& column = ordered[i].column;
      if (column.place.line == 0)
        report(column,
               fmt::format("the sheet has no `{}`, which the header row does", column.heading));
      column.heading = table.columns[i].heading;
      column.span = table.columns[i].span;
    }
    meanings = std::move(ordered);
  }

  void fit_width(Meanings& meanings, Table& table) {
    const std::uint32_t theirs = meanings.back().column.span.end();
    const std::uint32_t own = table.columns.back().span.end();
    const bool is_trimmed =
        draft_.is_fixed() && own < theirs &&
        std::ranges::any_of(table.rows, [&](auto* row) { return row->width() != own; });
    const bool lacks_only_text = draft_.is_fixed() && own < theirs && table.rows.size() == 1 &&
                                 meanings.back().column.span.offset >= own &&
                                 has_word(meanings.back().column.name, "filler");
    if (own == theirs || is_trimmed || lacks_only_text) return;
    const std::string message = fmt::format(
        "the sheet gives `{}` {}, but {} of the sample has {}", table.name,
        counted(theirs, draft_.is_fixed() ? "position" : "field"), where(*table.rows[0]), own);
    report(meanings.back().column, message);
    table.doubts.push_back(message);
    std::erase_if(meanings, [&](const Meaning& each) { return each.column.span.offset >= own; });
    Span& last = meanings.back().column.span;
    last.width = std::min(last.width, own - last.offset);
    for (std::uint32_t at = theirs; at < own; at = meanings.back().column.span.end()) {
      Column& extra = meanings.emplace_back().column;
      extra.name = fmt::format("unlisted_{}", at + 1);
      extra.span = {at, draft_.is_fixed() ? own - at : 1};
    }
  }

  void fit(Table& table, std::size_t id) {
    const std::string& name = sheet_.tables[id].name;
    const bool is_free =
        !std::ranges::contains(draft_.tables, name, &Table::name) && !has_word(name, "batch group");
    if (!name.empty() && is_free && meanings_.size() > 1) table.name = name;
    Meanings meanings = meanings_[id];
    if (draft_.is_fixed()) try_counting_from_zero(meanings, table);
    if (std::ranges::any_of(table.columns, [](auto& column) { return !column.heading.empty(); }))
      follow_headings(meanings, table);
    fit_width(meanings, table);
    const Column last = table.columns.back();
    table.columns.clear();
    for (const Meaning& meaning : meanings) {
      const Column& column = table.columns.emplace_back(spelled(meaning, table, draft_.is_fixed()));
      if (const auto& stated = meaning.column.date;
          stated && column.date && stated->pattern() != column.date->pattern())
        report(column, fmt::format("`{}` is written as {} in the sample, not {}", column.heading,
                                   column.date->pattern(), stated->pattern()));
    }
    if (last.takes_rest) {
      drop_type(table.columns.back());
      table.columns.back().takes_rest = true;
      table.columns.back().sensitive |= last.sensitive;
      table.columns.back().doubts = last.doubts;
    }
    mark(table, draft_.is_fixed());
    for (Column& column : table.columns) settle_list(column, draft_.is_fixed());
  }

  void leave_unseen(std::size_t id) {
    Table& table = draft_.unseen.emplace_back(sheet_.tables[id]);
    if (table.name.empty()) table.name = "unseen";
    table.columns.clear();
    for (const Meaning& meaning : meanings_[id]) table.columns.push_back(meaning.column);
    mark(table, draft_.is_fixed());
    for (Column& column : table.columns) settle_list(column, draft_.is_fixed());
    table.doubts = {"the sample has no row of this table; to use it, name it in `structure` too"};
    report(table.columns.back(), fmt::format("the sample has no `{}` row", table.name));
  }

  const Sheet& sheet_;
  Draft& draft_;
  std::vector<Finding>& conflicts_;
  std::vector<Meanings> meanings_;
};

}  // namespace

std::optional<spec::Format> format_for(const Sheet& sheet, const Names& windows) {
  const std::vector<Row> lines = read_rows({windows[0]}, as_fixed({}));
  const auto has_length = [&](const Row& line) {
    return std::ranges::any_of(sheet.tables, [&](const Table& table) {
      return table.columns.back().span.end() == line.width();
    });
  };
  const bool fits =
      sheet.has_widths && std::ranges::count_if(lines, has_length) * 4 > std::ssize(lines) * 3;
  return fits ? std::optional(spec::Format::fixed) : std::nullopt;
}

bool find_tables(const Sheet& sheet, Draft& draft) {
  std::vector<Table> tables;
  for (const Row& row : draft.rows) {
    const auto theirs = std::ranges::find_if(sheet.tables, [&](const Table& table) {
      return !table.marker.empty() &&
             row.at(draft.is_fixed() ? table.marker_at : Span{0, 1}) == table.marker;
    });
    if (theirs == sheet.tables.end()) return false;
    auto own = std::ranges::find(tables, theirs->marker, &Table::marker);
    if (own == tables.end())
      own = tables.insert(own, {.marker = theirs->marker,
                                .marker_at = draft.is_fixed() ? theirs->marker_at : Span{0, 1}});
    own->rows.push_back(&row);
  }
  draft.tables = std::move(tables);
  return !draft.tables.empty();
}

void fit_sheet(const Sheet& sheet, Draft& draft, std::vector<Finding>& conflicts) {
  Fitter(sheet, draft, conflicts).run();
}

}  // namespace flatproof::infer

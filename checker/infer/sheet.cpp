#include "infer/sheet.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "analyze/remarks.hpp"
#include "checks/spec_codes.hpp"
#include "infer/names.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

/// How a sheet counts.
struct Counting {
  std::uint32_t first = 1;
  bool includes_end = true;
};

/// `Position` may only number the fields of a delimited file.
void drop_ordinals(std::vector<Section>& sections) {
  for (const Section& section : sections) {
    const std::vector<Entry>& entries = section.entries;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].end || !entries[i].start ||
          *entries[i].start != entries[0].start.value_or(0) + i)
        return;
    }
  }
  for (Section& section : sections) {
    for (Entry& entry : section.entries) entry.start.reset();
  }
}

Counting counting_of(const std::vector<Section>& sections) {
  Counting counting;
  int inclusive = 0;
  for (const Section& section : sections) {
    const std::vector<Entry>& entries = section.entries;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Entry& entry = entries[i];
      if (entry.start == 0) counting.first = 0;
      if (!entry.end) continue;
      std::uint32_t next = i + 1 < entries.size() ? entries[i + 1].start.value_or(0) : 0;
      if (entry.start && entry.length) next = *entry.start + *entry.length;
      inclusive += (next == *entry.end + 1 ? 1 : 0) - (next == entry.end ? 1 : 0);
    }
  }
  counting.includes_end = inclusive >= 0;
  return counting;
}

std::string positions(Span span) {
  return span.width == 1 ? fmt::format("position {}", span.end())
                         : fmt::format("positions {} to {}", span.offset + 1, span.end());
}

/// Lays the entries of a section side by side.
class Placer {
 public:
  Placer(Counting counting, std::vector<Finding>& conflicts)
      : counting_(counting), conflicts_(conflicts) {}

  std::vector<Meaning> run(const std::vector<Entry>& entries) {
    for (std::size_t i = 0; i < entries.size(); ++i)
      place(entries[i], i + 1 < entries.size() ? offset_of(entries[i + 1]) : std::nullopt);
    return std::move(placed_);
  }

 private:
  [[nodiscard]] std::optional<std::uint32_t> offset_of(const Entry& entry) const {
    return entry.start ? std::optional(*entry.start - counting_.first) : std::nullopt;
  }
  [[nodiscard]] std::uint32_t covered() const {
    return placed_.empty() ? 0 : placed_.back().column.span.end();
  }

  void report(Column& column, const std::string& message, const std::string& choice) {
    conflicts_.push_back(conflict(column.place, message, choice));
    column.doubts.push_back(fmt::format("line {} of the sheet: {}", column.place.line, message));
  }

  /// Where its figures disagree, those that fit its neighbours win.
  Span span_of(const Entry& entry, Meaning& meaning, std::optional<std::uint32_t> next) {
    std::optional<std::uint32_t> end = entry.end;
    if (end) end = *end + (counting_.includes_end ? 1 : 0) - std::min(*end, counting_.first);
    const std::optional<std::uint32_t> length = entry.length ? entry.length : meaning.width;
    std::uint32_t offset =
        offset_of(entry).value_or(end && length && *end >= *length ? *end - *length : covered());
    if (length == 0U) end = offset;
    if (end && length && *end != offset + *length) {
      const std::string message =
          fmt::format("`{}` runs from {} to {}, but its {} is {}", entry.name,
                      entry.start.value_or(offset + counting_.first), *entry.end,
                      entry.length ? "length" : "width by its type", *length);
      if (offset != covered() && *end == covered() + *length) {
        offset = covered();
      } else if (next == offset + *length || *end <= offset ||
                 (!next && meaning.width == length && entry.length)) {
        end = offset + *length;
      }
      report(meaning.column, message, "the draft has " + positions({offset, *end - offset}));
      return {offset, *end - offset};
    }
    if (!end) end = length ? offset + *length : next;
    if (!end || *end <= offset)
      throw Error(fmt::format("{}:{}: nothing says where `{}` ends", entry.place.file,
                              entry.place.line, entry.name),
                  "give it a length, or an end that is not before its start");
    if (meaning.width && *meaning.width != *end - offset)
      report(meaning.column,
             fmt::format("`{}` has {}, but its type takes {}", entry.name,
                         counted(*end - offset, "position"), *meaning.width),
             "the draft has " + positions({offset, *end - offset}));
    return {offset, *end - offset};
  }

  void place(const Entry& entry, std::optional<std::uint32_t> next) {
    Meaning meaning = meaning_of(entry);
    Column& column = meaning.column;
    column.heading = entry.name;
    column.place = entry.place;
    if (meaning.is_packed)
      throw Error(fmt::format("{}:{}: `{}` is packed or binary, which flatproof cannot read",
                              entry.place.file, entry.place.line, entry.name),
                  "ask the sender for a file with display numbers");
    column.span = span_of(entry, meaning, next);
    if (column.span.offset > covered()) {
      const Span gap{covered(), column.span.offset - covered()};
      report(column, fmt::format("no field has {}, before `{}`", positions(gap), entry.name),
             "the draft has a filler there");
      placed_.push_back({.column = {}, .has_type = true});
      placed_.back().column.span = gap;
    }
    if (column.span.offset < covered() && !part_from_last(column)) return;
    placed_.push_back(std::move(meaning));
  }

  /// Returns whether anything is left of it.
  bool part_from_last(Column& column) {
    Column& last = placed_.back().column;
    const Span shared{column.span.offset,
                      std::min(column.span.end(), covered()) - column.span.offset};
    const std::string message =
        fmt::format("`{}` and the field before it share {}", column.heading, positions(shared));
    if (column.span.end() <= covered()) {
      last.doubts.push_back(message);
      conflicts_.push_back(conflict(column.place, message, "the draft leaves it out"));
      return false;
    }
    // Text can spare a position, where a number or a date cannot.
    const bool shortens_last =
        last.span.offset < column.span.offset &&
        (last.type == spec::ColumnType::text || column.type != spec::ColumnType::text);
    Column& shorter = shortens_last ? last : column;
    shorter.span = shortens_last ? Span{last.span.offset, column.span.offset - last.span.offset}
                                 : Span{covered(), column.span.end() - covered()};
    report(column, message,
           fmt::format("the draft gives `{}` {}", shorter.heading, positions(shorter.span)));
    return true;
  }

  Counting counting_;
  std::vector<Finding>& conflicts_;
  std::vector<Meaning> placed_;
};

std::vector<Meaning> in_order(const std::vector<Entry>& entries) {
  std::vector<Meaning> meanings;
  for (const Entry& entry : entries) {
    Column& column = meanings.emplace_back(meaning_of(entry)).column;
    column.heading = entry.name;
    column.place = entry.place;
    column.span = {to_u32(meanings.size() - 1), 1};
  }
  return meanings;
}

/// `Header Record (1 per file)` is `header`. Empty if it says no more than a marker would.
std::string table_name(const std::string& title) {
  for (const std::string& phrase : Names(absl::StrSplit(
           absl::StrReplaceAll(title, {{" - ", "("}, {"–", "("}}), absl::ByAnyChar("():")))) {
    Names words = absl::StrSplit(snake_case(phrase), '_');
    std::erase_if(words, [](const std::string& word) {
      return word.size() < 4 || has_word(word, "record records layout type fields format");
    });
    if (!words.empty()) return words.size() > 3 ? "" : fmt::to_string(fmt::join(words, "_"));
  }
  return {};
}

/// Whether the file is delimited, and how, as far as the sheet's titles and headings say.
bool says_delimited(const Contents& contents, Sheet& sheet) {
  const auto is_headed = [&](std::string_view words) {
    return std::ranges::any_of(contents.headings,
                               [&](auto& each) { return has_word(each, words); });
  };
  sheet.has_header_row = is_headed("header heading") && !has_word(contents.titles, "no without");
  if (!has_word(contents.titles, "delimited separated csv"))
    return is_headed("header heading max maximum");
  for (const auto& [words, separator] :
       {std::pair("comma csv", ","), {"semicolon", ";"}, {"pipe", "|"}, {"tab", "\t"}}) {
    if (has_word(contents.titles, words)) sheet.separator = separator;
  }
  return true;
}

void find_marker(const Section& section, Table& table) {
  for (Column& column : table.columns) {
    const auto entry = std::ranges::find(section.entries, column.place.line,
                                         [](auto& each) { return each.place.line; });
    const bool is_marker =
        has_word(column.heading, "record rec row line segment rectype") &&
        has_word(column.heading, "type code id identifier indicator ind marker rectype");
    if (entry == section.entries.end() || (!is_marker && column.span.offset > 0)) continue;
    std::string marker = constant_in(entry->notes);
    if (marker.empty() && is_marker) marker = constant_in({section.title});
    if (marker.empty()) continue;
    table.marker = marker;
    table.marker_at = {column.span.offset, to_u32(marker.size())};
    return;
  }
}

}  // namespace

Finding conflict(const Place& place, const std::string& message, std::string help) {
  return analyze::Remark{codes::kSheetConflict, Severity::warning, place, message, std::move(help)}
      .finding();
}

void mark(Table& table, bool is_fixed) {
  if (!is_fixed && table.marker_at.offset > 0 && !std::exchange(table.marker, "").empty())
    table.doubts.emplace_back(
        "its record type is not its first field; tell its rows apart with `when`");
  if (!is_fixed) table.marker_at = {0, 1};
  const auto column = std::ranges::find(table.columns, table.marker_at.offset,
                                        [](auto& each) { return each.span.offset; });
  if (column == table.columns.end()) table.marker.clear();
  if (table.marker.empty()) return;
  // The sample may have made a marker longer than its field, by chance.
  if (is_fixed) table.marker.resize(std::min<std::size_t>(table.marker.size(), column->span.width));
  drop_type(*column);
  if (table.marker.size() == column->span.width) column->padding = spec::Padding::after;
  column->is_marker = true;
  column->required = column->sensitive = false;
  column->max_size = 0;
  column->one_of.clear();
}

Names Sheet::names() const {
  Names all;
  for (const Table& table : tables) {
    for (const Column& column : table.columns) all.push_back(snake_case(column.heading));
  }
  return all;
}

Sheet read_sheet(const Sample& file, std::vector<Finding>& conflicts) {
  Contents contents = read_contents(file);
  std::vector<Section>& sections = contents.sections;
  drop_ordinals(sections);
  const Counting counting = counting_of(sections);
  Sheet sheet;
  sheet.has_widths = std::ranges::all_of(sections, [](const Section& section) {
    return std::ranges::any_of(section.entries,
                               [](auto& entry) { return entry.start || entry.end; }) ||
           std::ranges::all_of(section.entries,
                               [](auto& entry) { return entry.length || meaning_of(entry).width; });
  });
  const bool has_places = std::ranges::any_of(sections[0].entries,
                                              [](auto& entry) { return entry.start || entry.end; });
  sheet.has_widths &= !says_delimited(contents, sheet) || has_places;
  sheet.has_only_lengths = sheet.has_widths && !has_places;
  if (!contents.unused_headings.empty())
    sheet.doubts.push_back("nothing was taken from the sheet's " +
                           listed(contents.unused_headings, "or"));
  if (counting.first == 0)
    sheet.doubts.emplace_back("the sheet counts from 0; positions here count from 1");
  if (!counting.includes_end)
    sheet.doubts.emplace_back("the sheet's ranges leave out their ends; those here include them");

  for (const Section& section : sections) {
    Table& table = sheet.tables.emplace_back(Table{table_name(section.title)});
    Namer namer;
    for (Meaning& meaning : sheet.meanings.emplace_back(
             sheet.has_widths ? Placer(counting, conflicts).run(section.entries)
                              : in_order(section.entries))) {
      meaning.column.name = namer.name(meaning.column.heading, "filler");
      meaning.column.sensitive = looks_sensitive(meaning.column, {});
      table.columns.push_back(meaning.column);
    }
    if (sections.size() > 1) find_marker(section, table);
  }
  return sheet;
}

}  // namespace flatproof::infer

// Each finding is proved twice. The solver shows that the layout allows a row of some kind; the
// reader is then run on such a row, and what it gets goes into the message.
#include <algorithm>

#include <fmt/format.h>

#include "analyze/probe.hpp"
#include "checks/codes.hpp"
#include "logic/spellings.hpp"
#include "pattern/ranges.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using logic::Claim;
using orchestrate::Access;
using orchestrate::Reading;
using orchestrate::Result;
using spec::ColumnId;
using Way = Access::Way;

bool lint_short_row(const Probe& probe, const std::string& call) {
  std::uint32_t shortest = probe.table.row_length - (probe.framing.line_end_in_length ? 2 : 0);
  std::optional<Trial> trial;
  if (probe.framing.loose_padding) {
    // The row can stop short of the column's end if all from there on can be spaces.
    std::vector<Claim> parts;
    for (ColumnId id = 0; id < probe.table.columns.size(); ++id) {
      const spec::Column& other = probe.table.columns[id];
      const std::uint32_t reach =
          probe.access.span.end() - std::min(probe.access.span.end(), probe.access.padded_by + 1);
      if (other.absent || other.span.end() <= reach) continue;
      const bool can_stop_inside =
          other.padding == spec::Padding::after && other.span.offset < reach;
      parts.push_back(probe.claims.length(probe.row.variable(id),
                                          {0, can_stop_inside ? reach - other.span.offset : 0}));
    }
    trial = probe.access.padded_by < probe.access.span.end()
                ? probe.try_on(probe.claims.all(parts), true)
                : std::nullopt;
    if (trial) shortest = to_u32(count_characters(trial->line));
  }
  if (shortest + probe.access.padded_by >= probe.access.span.end()) return false;
  probe.add(
      codes::kOffByOne, Severity::error,
      fmt::format("{} ends past a row that may have only {}", call, counted(shortest, "character")),
      "Workday does not say what substring then does, so pad the line first", trial);
  return true;
}

bool lint_slice(const Probe& probe) {
  const spec::Span span = probe.access.span;
  const std::string call = fmt::format("substring({}, {})", span.offset, span.end());
  if (probe.framing.format != spec::Format::fixed) {
    probe.add(codes::kReaderMismatch, Severity::error,
              call + " goes by position, but the layout is delimited",
              "read the file through a CSV Format", probe.try_on(probe.claims.yes()));
    return true;
  }
  if (span.offset != probe.column.span.offset || span.width != probe.column.span.width) {
    // Later steps may cut a wide slice down to the column.
    if (const auto trial = probe.access.does_more ? probe.try_on(probe.all_full()) : std::nullopt;
        trial && !trial->misread)
      return false;
    const bool is_total = std::ranges::any_of(
        probe.linting.tables[probe.table_id].by_column[probe.reading.column],
        [](auto* each) { return each->rule->code->name == codes::kTrailerMismatch.name; });
    probe.add(is_total ? codes::kTrailerMismatch : codes::kOffByOne, Severity::error,
              fmt::format("{} takes positions {} to {}, but `{}` is at {} to {}", call,
                          span.offset + 1, span.end(), probe.column.name,
                          probe.column.span.offset + 1, probe.column.span.end()),
              "substring counts from 0 and leaves out its end", probe.try_on(probe.all_full()));
    return true;
  }
  if (lint_short_row(probe, call)) return true;
  std::vector<Claim> wide;
  for (ColumnId id = 0;
       id < probe.table.columns.size() && probe.framing.units == spec::Units::bytes &&
       probe.framing.encoding == "utf-8";
       ++id) {
    if (!probe.table.columns[id].absent && probe.table.columns[id].span.offset < span.end())
      wide.push_back(probe.row.matches(id, R"(\w*é\w*|[\x{100}-\x{D7FF}]+)"));
  }
  const auto trial = wide.empty() ? std::nullopt : probe.try_on(probe.claims.any(wide));
  if (!trial) return false;
  probe.add(
      codes::kOffByOne, Severity::error,
      fmt::format("{} counts characters, but the layout counts bytes", call),
      "one accented letter moves every later column; limit the columns up to here to ASCII by a "
      "REGEX",
      trial);
  return true;
}

/// A column's index or name.
bool lint_place(const Probe& probe) {
  if (!probe.access.goes_through_csv() && !probe.access.index) return false;
  if (probe.framing.format == spec::Format::fixed) {
    probe.add(codes::kReaderMismatch, Severity::error,
              "this reads a CSV column, but the layout is fixed width",
              "loop over lines(), and cut by position", probe.try_on(probe.claims.yes()));
    return true;
  }
  const std::size_t index =
      probe.access.index
          ? *probe.access.index
          : static_cast<std::size_t>(std::ranges::find(probe.names, probe.access.text) -
                                     probe.names.begin());
  if (!probe.access.index && index == probe.names.size()) {
    probe.add(codes::kReaderThrows, Severity::error,
              fmt::format("the CSV has no column named {}", toml_string(probe.access.text)),
              probe.names.empty()
                  ? "names come from the CSV Format's `columns`, or from a header row with "
                    "Header Row selected"
                  : suggestion(probe.access.text, probe.names),
              probe.try_on(probe.claims.yes()));
    return true;
  }
  if (index == probe.reading.column || !probe.table.field_counts.empty()) return false;
  const std::string asked =
      probe.access.index ? fmt::format("index {}", index) : toml_string(probe.access.text);
  probe.add(
      codes::kReaderMismatch, Severity::error,
      fmt::format("{} is {}, not `{}`", asked,
                  index < probe.table.columns.size() ? "`" + probe.table.columns[index].name + "`"
                                                     : "past the last column",
                  probe.column.name),
      probe.access.index ? "indexes count from 0" : "", probe.try_on(probe.claims.yes()));
  return true;
}

bool lint_split(const Probe& probe) {
  if (probe.framing.format != spec::Format::delimited ||
      probe.access.text != probe.framing.separator) {
    probe.add(codes::kWrongSeparator, Severity::error,
              fmt::format("this splits on {}, which is not the layout's separator",
                          toml_string(probe.access.text)),
              "", probe.try_on(probe.claims.yes()));
    return true;
  }
  const std::string advice =
      "read the line through a CSV Format, which `flatproof show --orchestrate` prints";
  const ColumnId last = std::min(probe.access.index.value_or(probe.reading.column),
                                 to_u32(probe.table.columns.size() - 1));
  for (ColumnId id = 0; id <= last; ++id) {
    const auto trial = probe.try_on(probe.row.blank(id));
    if (!trial) continue;
    probe.add(
        codes::kCollapsedField, Severity::error,
        fmt::format(
            "split() drops `{}` where it is empty{}", probe.table.columns[id].name,
            id == probe.reading.column ? "" : ", and `" + probe.column.name + "` then moves left"),
        advice, trial);
    return true;
  }
  for (ColumnId id = 0; id <= last; ++id) {
    const auto trial = probe.try_on(
        probe.row.matches(id, R"(\w+)" + pattern::quoted(probe.framing.separator) + R"(\w+)"));
    if (!trial) continue;
    probe.add(codes::kEscapeMisread, Severity::error,
              fmt::format("split() knows no quotes or escapes, and `{}` may hold the separator",
                          probe.table.columns[id].name),
              advice, trial);
    return true;
  }
  return lint_place(probe);
}

bool lint_conversion(const Probe& probe) {
  if (!probe.access.gives_number && !probe.access.gives_truth) return false;
  const std::string as_text =
      orchestrate::right_expression(probe.spec, probe.table_id, probe.reading.column,
                                    probe.access.item, false, probe.access.way == Way::name);
  const std::string guard = probe.access.gives_number
                                ? "test the text with isNumber() before converting it"
                                : "compare the text instead";
  const auto throws = [&](Claim goal) {
    auto trial = probe.try_on(goal);
    return trial && trial->result.kind == Result::Kind::thrown ? trial : std::nullopt;
  };
  if (const auto trial = throws(probe.row.blank(probe.reading.column))) {
    probe.add(codes::kReaderThrows, Severity::error,
              fmt::format("`{}` may be blank, and {}", probe.column.name, trial->result.text),
              "make the column required, or " + guard, Trial{trial->line, {}, {}}, as_text);
    return true;
  }
  const Claim is_valid = probe.row.matches(
      probe.reading.column, probe.access.gives_number ? " *(?:" + logic::number_pattern({}) + ") *"
                                                      : logic::kBooleanPattern);
  if (const auto trial = throws(probe.claims.all(
          {probe.row.filled(probe.reading.column), probe.claims.negation(is_valid)}))) {
    const std::string advice = probe.column.type == spec::ColumnType::text
                                   ? "give the column a `type`, or " + guard
                                   : "Orchestrate cannot read the layout's sign or marks; " + guard;
    probe.add(codes::kReaderThrows, Severity::error,
              fmt::format(
                  "`{}` may be `{}`, and {}{}", probe.column.name, trial->field, trial->result.text,
                  probe.access.has_default ? ": the default covers only a missing value" : ""),
              advice, Trial{trial->line, {}, {}}, as_text);
    return true;
  }
  if (!probe.access.gives_number || probe.access.does_more ||
      probe.column.number.implied_places == 0)
    return false;
  probe.add(codes::kReaderMismatch, Severity::error,
            fmt::format("`{}` has {}, which this does not put back", probe.column.name,
                        counted(probe.column.number.implied_places, "implied decimal place")),
            "", probe.try_on(probe.row.matches(probe.reading.column, ".*[1-9].*")));
  return true;
}

void lint_reading(const Probe& probe) {
  if (probe.access.item.empty() && !probe.reading.can_be_compared())
    return;  // It reads nothing that we know.
  if (probe.reading.step.is_call("leftPad") || probe.reading.step.is_call("rightPad") ||
      probe.access.way == Way::written) {
    if (lint_writing(probe) || probe.access.way == Way::written) return;
  }
  if (probe.access.way == Way::slice
          ? lint_slice(probe)
          : (probe.access.way == Way::split ? lint_split(probe) : lint_place(probe)))
    return;
  if (lint_conversion(probe) || !probe.reading.can_be_compared()) return;
  // Whatever else it does, it must give the field.
  for (const Claim goal : {probe.all_full(), probe.claims.yes(), probe.is_short(),
                           probe.claims.length(probe.text(), {0, 0}),
                           probe.row.matches(probe.reading.column, R"(0\d+)")}) {
    const auto trial = probe.try_on(goal);
    if (!trial || !trial->misread || trial->misread->code == &codes::kEscapeMisread ||
        trial->misread->code == &codes::kWrongSeparator)
      continue;
    return probe.add(*trial->misread->code, trial->misread->severity,
                     trial->wording.message.text(Reveal::values), "", trial);
  }
}

}  // namespace

void lint_readings(Linting& linting, Examples& examples) {
  const auto& readings = linting.plan.reader->readings;
  for (spec::TableId table = 0; table < readings.size(); ++table) {
    for (const Reading& reading : readings[table]) {
      if (!reading.is_implied) lint_reading(Probe(linting, examples, table, reading));
    }
  }
}

}  // namespace flatproof::analyze

#include "orchestrate/reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof::orchestrate {
namespace {

using spec::Node;

CsvFormat read_format(const Node& node) {
  node.allow_only({"separator", "quote", "escape", "header_row", "columns"});
  CsvFormat format{.header_row = node.flag("header_row"), .place = node.place};
  for (const auto& [key, mark] : {std::pair("separator", &format.separator),
                                  {"quote", &format.quote},
                                  {"escape", &format.escape}}) {
    const Node* entry = node.find(key);
    if (entry == nullptr) continue;
    *mark =
        entry->text() == "\\t" || equal_ignoring_case(entry->scalar, "tab") ? "\t" : entry->scalar;
    if (count_characters(*mark) > 1 || (mark->empty() && mark == &format.separator) ||
        *mark == "\n" || *mark == "\r")
      entry->fail(fmt::format("a CSV Format's `{}` is one character, and no line end", key));
  }
  if (format.separator == format.quote || format.separator == format.escape)
    node.fail("the separator is also the quote or the escape", "give each a character of its own",
              Error::Kind::clash);
  for (const Node& column : node.list_at("columns")) {
    if (column.kind == Node::Kind::table) column.allow_only({"name", "required"});
    format.columns.push_back(column.kind == Node::Kind::table ? column.get("name").name()
                                                              : column.name());
  }
  return format;
}

/// With a CSV Format and no expressions, each column is taken to be read from its own place.
std::vector<Reading> implied_readings(const spec::Spec& spec, spec::TableId table,
                                      const CsvFormat& format) {
  const bool by_name =
      format.header_row && format.columns.empty() && spec.layouts[0].framing.header_row;
  std::vector<Reading> readings;
  for (spec::ColumnId id = 0;
       id < spec.table(table).columns.size() && !spec.table(table).is_regrouped(); ++id) {
    Step step =
        parse(Node::of_text(right_expression(spec, table, id, "data.EachRow.item", false, by_name),
                            format.place),
              nullptr);
    readings.push_back({id, step, access_of(step), true});
  }
  return readings;
}

/// Where a field is handed to a call that is not modelled, as a key is to a map: what reads it.
const Step& reading_within(const Step& step) {
  if (step.kind != Step::Kind::call || find_unmodelled(step) != &step) return step;
  const auto first = std::ranges::find_if(step.operands, reads_item);
  const bool is_one_argument =
      first != step.operands.begin() && std::ranges::count_if(step.operands, reads_item) == 1;
  return is_one_argument ? reading_within(*first) : step;
}

std::span<const Node> entries_at(const Node& table, std::string_view key) {
  const Node* entry = table.find(key);
  return entry != nullptr ? entry->entries() : std::span<const Node>();
}

}  // namespace

void Reader::note_doubts(const Step& step, bool may_write) {
  const auto note = [&](const Step& at, const std::string& message) {
    const auto is_same = [&](const Doubt& each) {
      return each.place.line == at.place.line && each.message == message;
    };
    if (std::ranges::none_of(doubts, is_same)) doubts.push_back({at.place, message});
  };
  if (const Step* odd = find_unmodelled(step)) {
    return note(*odd, odd->kind == Step::Kind::call
                          ? fmt::format("flatproof does not model {}()", odd->name)
                          : odd->name);
  }
  const auto cuts = [](const Step& each) {
    return each.is_call("substring") || each.is_call("split") ||
           (each.kind == Step::Kind::call && each.name.contains("olumnValue"));
  };
  const bool pads = find_call(step, "leftPad") != nullptr || find_call(step, "rightPad") != nullptr;
  const Step* unknown =
      find_step(step, [](const Step& each) { return each.kind == Step::Kind::field; });
  if (unknown != nullptr && (!may_write || (!pads && find_step(step, cuts) != nullptr)))
    note(*unknown,
         fmt::format("`{}` is neither a loop's `item` nor among [reader.values]", unknown->source));
}

bool Reading::can_be_compared() const {
  const bool pads = step.is_call("leftPad") || step.is_call("rightPad");
  return access.way != Access::Way::written && !pads && find_unmodelled(step) == nullptr;
}

Reader::Reader(const spec::Spec& spec, const spec::Mistakes& mistakes)
    : place(spec.reader->place), readings(spec.tables.size()) {
  const Node& node = *spec.reader;
  node.allow_only({"csv_format", "columns", "values", "rows", "filter", "continue_on"});
  const Node* named = node.find("values");
  for (const Node& value : entries_at(node, "values")) values.push_back(parse(value, named));
  if (const Node* entry = node.find("rows")) rows = parse(*entry, named);
  if (const Node* entry = node.find("filter")) filter = parse(*entry, named);
  if (const Node* entry = node.find("continue_on")) {
    for (const Node& condition : entry->one_or_list())
      continue_on.push_back(parse(condition, named));
  }

  for (const auto* steps : {&values, &continue_on}) {
    for (const Step& step : *steps) note_doubts(step, false);
  }
  for (const auto* step : {&rows, &filter}) {
    if (*step) note_doubts(**step, false);
  }

  const Node* stated = node.find("csv_format");
  format = stated != nullptr ? read_format(*stated) : CsvFormat{.place = place};
  const Step* as_csv = rows ? find_call(*rows, "asCSV") : nullptr;
  if (as_csv != nullptr && as_csv->operands.size() == 1) format = {.place = as_csv->place};
  framing = format.framing();
  reads_csv = stated != nullptr || as_csv != nullptr;

  for (const Node& entries : entries_at(node, "columns")) {
    for (const Node& entry : entries.entries()) {
      mistakes.attempt([&] {
        const spec::TableId table = spec.table_named(Node::of_text(entries.key, entries.key_place));
        if (spec.table(table).origin != spec::Origin::file || spec.table(table).layout != 0)
          throw Error(entries.key_place, "a reader is modelled for the rows of the main file only");
        const Step whole = parse(entry, named);
        const Step& step = reading_within(whole);
        readings[table].push_back(
            {spec.table(table).field_named(Node::of_text(entry.key, entry.key_place)), step,
             access_of(step)});
        note_doubts(whole, true);
        reads_csv |= readings[table].back().access.goes_through_csv();
      });
    }
  }
  const spec::Layout& layout = spec.layouts[0];
  if (reads_csv && layout.framing.format == spec::Format::delimited &&
      readings[layout.data_table].empty())
    readings[layout.data_table] = implied_readings(spec, layout.data_table, format);
}

Names Reader::names(const spec::Spec& spec, const read::Header& header) const {
  if (!format.columns.empty() || !format.header_row) return format.columns;
  const spec::TableId table = spec.layouts[0].data_table;
  Names names = header.names;
  // No expression was pasted, so none can be said to misspell a name.
  for (const Reading& reading : readings[table]) {
    if (reading.is_implied && header.present)
      names[header.field_of[reading.column]] = spec.table(table).columns[reading.column].heading;
  }
  return names;
}

Result Reader::run_filter(std::string_view line) const {
  return run(*filter, {format, framing, format.columns, line});
}

bool Reader::filters_out(std::string_view line) const {
  if (!filter) return false;
  const Result passes = run_filter(line);
  return passes.has_value() && !passes.is_true();
}

}  // namespace flatproof::orchestrate

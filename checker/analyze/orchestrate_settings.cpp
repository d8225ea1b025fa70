#include "analyze/orchestrate_settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "orchestrate/access.hpp"
#include "pattern/ranges.hpp"
#include "read/plain_reader.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::Structure;
using spec::TableId;

std::string as_key(const std::string& name) {
  const auto is_bare = [](char c) { return std::isalnum(to_byte(c)) != 0 || c == '_' || c == '-'; };
  return std::ranges::all_of(name, is_bare) ? name : in_quotes(name);
}

/// False only if the column's own rules forbid it.
bool may_match(Examples& examples, TableId table, ColumnId column, const std::string& pattern) {
  return !is_impossible(examples.workshop.claims,
                        {examples.meaning(table).matches(column, pattern),
                         examples.workshop.maker(table).source(column).demanded()});
}

bool can_hold(Examples& examples, char mark) {
  const spec::Spec& spec = examples.workshop.plan.spec;
  if (spec.layouts[0].framing.separator[0] == mark) return true;
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (spec.table(id).layout != 0 || spec.table(id).origin == spec::Origin::grouped) continue;
    for (ColumnId column = 0; column < spec.table(id).columns.size(); ++column) {
      if (may_match(examples, id, column, "(?s).*" + pattern::quoted({&mark, 1}) + ".*"))
        return true;
    }
  }
  return false;
}

/// The rows around the data, in a structure like `header detail* trailer`.
struct Frame {
  std::uint32_t before = 0;
  std::uint32_t after = 0;
  bool is_simple = true;  // nothing else is in it
};

Frame frame_of(const spec::Layout& layout) {
  Frame frame;
  const auto& states = layout.structure.states;
  bool has_data = false;
  for (std::size_t id = 1; id < states.size(); ++id) {
    const bool is_data = states[id].role != Structure::Role::control;
    const auto skips_it = [&](const Structure::State& from) {
      return (&from < &states[id]) &&
             (from.may_end ||
              std::ranges::any_of(from.moves, [&](auto move) { return move.to > id; }));
    };
    const bool comes_once = !states[id].repeats && states[id].groups.size() == 1 &&
                            std::ranges::none_of(states, skips_it);
    if (!is_data && comes_once) ++(has_data ? frame.after : frame.before);
    frame.is_simple &= is_data ? states[id].table == layout.data_table : comes_once;
    has_data |= is_data;
  }
  return frame.is_simple ? frame : Frame{0, 0, false};
}

const spec::Aggregate* total_in(const spec::Spec& spec, TableId table, ColumnId column) {
  for (const spec::Rule& rule : spec.rules) {
    if (rule.expected && rule.severity == Severity::error && rule.table == table &&
        spec.table(table).find_column(rule.columns[0].scalar) == column)
      return rule.expected->aggregate.get();
  }
  return nullptr;
}

/// Whether `toNumber()` can take every value that the rules allow.
bool is_always_a_number(Examples& examples, TableId table, ColumnId column) {
  logic::Meaning& row = examples.meaning(table);
  return row.column_of({table, column}).is_number() &&
         !examples.row(table,
                       row.claims().negation(row.matches(column, logic::number_pattern({})))) &&
         row.column_of({table, column}).number.decimal_mark == '.' &&
         row.column_of({table, column}).number.thousands_mark == '\0';
}

/// That a line is a row of this table, if a simple test can say so.
std::optional<std::string> test_of_marker(const spec::Spec& spec, const spec::Table& table,
                                          const std::string& line) {
  if (!table.starts_with.empty())
    return fmt::format("{}.startsWith({})", line, in_quotes(table.starts_with));
  if (!table.when || table.when->outcomes != spec::Expression::kEqual || table.row_length == 0)
    return std::nullopt;
  const spec::Expression& field = table.when->operands[0];
  const spec::Expression& value = table.when->operands[1];
  if (field.op != spec::Expression::Op::column || field.column.reach != spec::Reach::own ||
      value.text.empty())
    return std::nullopt;
  return fmt::format("{} == {}",
                     orchestrate::right_expression(spec, field.column.table, field.column.column,
                                                   line, false, false),
                     in_quotes(value.text));
}

/// That a line is one with which the file may end.
std::optional<std::string> test_of_last_row(const spec::Spec& spec, const std::string& line) {
  Names tests;
  std::string marker;  // of the last test
  for (const Structure::State& state : std::span(spec.layouts[0].structure.states).subspan(1)) {
    if (!state.may_end) continue;
    const spec::Table& table = spec.table(state.table);
    const auto test = test_of_marker(spec, table, line);
    if (!test || state.role != Structure::Role::control) return std::nullopt;
    const bool is_covered = std::ranges::contains(tests, *test) ||
                            (!marker.empty() && table.starts_with.starts_with(marker));
    if (is_covered) continue;
    tests.push_back(*test);
    marker = table.starts_with;
  }
  return fmt::to_string(fmt::join(tests, " || "));
}

std::string allowance(const char* code, const std::string& reason) {
  return fmt::format("\n[[allow]]\ncode = \"{}\"\nrule = \"reader\"\nreason = {}\n", code,
                     in_quotes(reason));
}

std::string column_settings(Examples& examples, TableId id, bool is_outside_loop, bool is_last) {
  const spec::Spec& spec = examples.workshop.plan.spec;
  const spec::Layout& layout = spec.layouts[0];
  const spec::Table& table = spec.table(id);
  const bool is_fixed = layout.framing.format == spec::Format::fixed;
  std::string item = is_fixed ? "data.EachLine.item" : "data.EachRow.item";
  if (is_outside_loop)
    item = fmt::format("data.Parsed.text.{}Line().toString()", is_last ? "last" : "first");
  if (is_outside_loop && !is_fixed) item = fmt::format("CsvRow.fromLine({}, format)", item);
  std::string text = fmt::format("\n[reader.columns.{}]\n", as_key(table.name));
  for (const ColumnId column : table.in_order_of_position()) {
    const bool as_number = is_always_a_number(examples, id, column);
    const bool by_name = layout.framing.header_row && table.base == layout.data_table;
    text += setting(table.columns[column].name,
                    orchestrate::right_expression(spec, id, column, item, as_number, by_name));
    text += table.columns[column].is_number() && !as_number
                ? " # test with isNumber() before toNumber()\n"
                : "\n";
  }
  return text;
}

std::string as_toml(const std::string& expression) {
  const bool is_plain = !expression.contains('\'') && printable(expression) == expression;
  return is_plain ? "'" + expression + "'" : in_quotes(expression);
}

}  // namespace

std::string setting(const std::string& key, const std::string& expression) {
  return fmt::format("{} = {}", as_key(key), as_toml(expression));
}

std::string csv_format_setting(Examples& examples) {
  const spec::Framing& framing = examples.workshop.plan.spec.layouts[0].framing;
  const auto choose = [&](std::optional<char> own, std::string_view candidates) {
    const auto* unused = std::ranges::find_if(
        candidates, [&](char mark) { return mark < ' ' || !can_hold(examples, mark); });
    return in_quotes(std::string(1, own.value_or(*unused)));
  };
  return fmt::format("csv_format = {{ separator = {}, quote = {}, escape = {}, header_row = {} }}",
                     in_quotes(framing.separator), choose(framing.quote, "\"`\x02"),
                     choose(framing.escape, "\\~\x01"), framing.header_row);
}

std::optional<ColumnId> trailer_count(const spec::Spec& spec) {
  const spec::Layout& layout = spec.layouts[0];
  const Structure::State& last = layout.structure.states.back();
  if (last.role != Structure::Role::control || last.repeats || last.groups.size() > 1)
    return std::nullopt;
  for (ColumnId id = 0; id < spec.table(last.table).columns.size(); ++id) {
    const spec::Aggregate* total = total_in(spec, last.table, id);
    if (total == nullptr || total->value || total->where || total->by) continue;
    const bool counts_data = total->over == spec::Aggregate::Over::table &&
                             total->table == layout.data_table && frame_of(layout).is_simple;
    if (counts_data || total->over == spec::Aggregate::Over::lines) return id;
  }
  return std::nullopt;
}

std::string whole_file_settings(const spec::Spec& spec) {
  const spec::Layout& layout = spec.layouts[0];
  const bool is_fixed = layout.framing.format == spec::Format::fixed;
  const Frame frame = frame_of(layout);
  const std::string body =
      frame.before + frame.after > 0 ? "data.Parsed.details" : "data.Parsed.text";
  std::string keys =
      setting("rows", body + (is_fixed ? ".lines()" : ".asCSV(format).rows()")) + "\n";
  if (!layout.framing.comment.empty())
    keys += setting("filter", fmt::format("data.EachLine.item.startsWith({}).not()",
                                          in_quotes(layout.framing.comment))) +
            "\n";
  // Titles go first, since an empty line counts as one.
  const std::uint32_t titles = layout.framing.skip_lines;
  std::string values =
      "\n[reader.values]\n" +
      setting("text",
              fmt::format("documents.get().asTEXT(){}.removeEmptyLines()",
                          titles > 0 ? fmt::format(".dropFirstAndLastLines({}, 0)", titles) : "")) +
      "\n";
  if (frame.before + frame.after > 0)
    values += setting("details", fmt::format("data.Parsed.text.dropFirstAndLastLines({}, {})",
                                             frame.before, frame.after)) +
              "\n";

  const Structure::State& last = layout.structure.states.back();
  const std::string line = "data.Parsed.text.lastLine().toString()";
  Names conditions;
  if (const auto is_last_row = test_of_last_row(spec, line)) conditions.push_back(*is_last_row);
  if (const auto count = trailer_count(spec)) {
    const bool counts_lines =
        total_in(spec, last.table, *count)->over == spec::Aggregate::Over::lines;
    values += setting("rowCount", (counts_lines ? "data.Parsed.text" : body) +
                                      (is_fixed || counts_lines ? ".lineCount()"
                                                                : ".asCSV(format).countRows()")) +
              "\n";
    const std::string item = is_fixed ? line : fmt::format("CsvRow.fromLine({}, format)", line);
    values += setting("trailerCount",
                      orchestrate::right_expression(spec, last.table, *count, item, true, false)) +
              "\n";
    conditions.emplace_back("data.Parsed.rowCount == data.Parsed.trailerCount");
    if (!layout.framing.comment.empty())
      keys += "# rowCount takes in comment lines, so this stops a file that has any.\n";
  }
  for (std::string& condition : conditions) condition = as_toml(condition);
  if (!conditions.empty()) keys += fmt::format("continue_on = [{}]\n", fmt::join(conditions, ", "));
  return keys + values;
}

std::string reader_settings(const plan::Plan& plan) {
  const spec::Spec& spec = plan.spec;
  const spec::Layout& layout = spec.layouts[0];
  const spec::Framing& framing = layout.framing;
  const bool is_fixed = framing.format == spec::Format::fixed;
  const bool has_lines = framing.line_end == spec::LineEnd::usual || framing.may_have_line_ends;
  if (!has_lines || count_characters(framing.separator) > 1 || !framing.continuation.empty() ||
      !framing.row_end_mark.empty() || !framing.row_starts.empty() ||
      read::units_of(" ", framing) > 1) {
    throw Error(layout.place, "Orchestrate has no documented way to read this layout",
                "it needs a row a line, with no end marks or continuations, and a separator of one "
                "character or positions that count characters");
  }
  Examples examples(plan);
  std::string text = "[reader]\n";
  if (framing.encoding != "utf-8")
    text +=
        fmt::format("# Orchestrate processes UTF-8 only: have the file converted from {} first.\n",
                    framing.encoding);
  if (is_fixed && framing.units == spec::Units::bytes)
    text += "# The layout counts bytes and substring() characters, so this holds for ASCII only.\n";
  if (!is_fixed)
    text += "# Settings > CSV Formats. `format` below stands for it.\n" +
            csv_format_setting(examples) + "\n";
  text += "# The Loop's Data Set; Continue on Conditions; a Create Values step named Parsed.\n" +
          whole_file_settings(spec);

  const Frame frame = frame_of(layout);
  const auto& states = layout.structure.states;
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    if (table.layout != 0 || table.origin != spec::Origin::file || table.columns.empty()) continue;
    const bool is_outside = frame.is_simple && table.base != layout.data_table;
    const bool is_at_an_end =
        table.base == states.back().table ||
        (table.base == states[1].table && framing.skip_lines == 0 && !framing.header_row);
    if ((is_outside && !is_at_an_end) || !table.field_counts.empty() ||
        table.columns.back().takes_rest) {
      text += fmt::format("\n# No one expression a column reads `{}`.\n", printable(table.name));
    } else {
      text += column_settings(examples, id, is_outside, table.base == states.back().table);
    }
  }
  if (framing.separator == "\t") {
    text += allowance(
        "UNVERIFIED",
        fmt::format(
            "A tab as separator is undocumented. Try a sample first: countColumns() must give {}.",
            spec.table(layout.data_table).columns.size()));
  }
  return text;
}

}  // namespace flatproof::analyze

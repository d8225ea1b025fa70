#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "infer/draft.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::ColumnType;

std::string comments(const Names& doubts, std::string_view indent = "") {
  std::string text;
  for (const std::string& doubt : doubts)
    text += fmt::format("{}# Unsure: {}\n", indent, printable(doubt));
  return text;
}

std::string key(std::string_view name, std::string_view text) {
  return fmt::format("{} = {}", name, toml_string(text));
}

std::string key(std::string_view name, std::optional<char> mark) {
  return key(name, mark ? std::string(1, *mark) : "");
}

void add_number_keys(const spec::Column& column, bool is_fixed, Names& keys) {
  const NumberFormat& number = column.number;
  if (column.type == ColumnType::decimal && number.whole)
    keys.push_back(fmt::format("scale = {}", number.implied_places));
  if (number.sign != Sign::leading)
    keys.push_back(key("sign", kSignNames[std::to_underlying(number.sign)]));
  if (number.decimal_mark != '.') keys.push_back(key("decimal_mark", number.decimal_mark));
  if (number.thousands_mark != '\0') keys.push_back(key("thousands_mark", number.thousands_mark));
  if (!number.currency.empty()) keys.push_back(key("currency", number.currency));
  if (is_fixed && column.padding == spec::Padding::after) keys.push_back(key("align", "left"));
}

bool marks_whole_field(const Draft& draft, const Table& table) {
  return !draft.is_fixed() && table.columns.size() > 1 && !draft.framing.trims;
}

std::string column_line(const Draft& draft, const Table& table, const Column& column) {
  Names keys{key("name", column.name)};
  const auto [offset, width] = column.span;
  if (draft.is_fixed())
    keys.push_back(key("at", width == 1 ? std::to_string(offset + 1)
                                        : fmt::format("{}-{}", offset + 1, offset + width)));
  if (draft.framing.header_row && !column.heading.empty() &&
      !equal_ignoring_case(column.heading, column.name))
    keys.push_back(key("heading", column.heading));
  if (std::string type = type_keys(column, draft.is_fixed());
      !type.empty() && !column.has_zero_dates)
    keys.push_back(std::move(type));
  if (column.is_marker && !draft.is_fixed() && !marks_whole_field(draft, table))
    keys.push_back(key("constant", table.marker));
  if (!column.one_of.empty()) keys.push_back(list_key(column));
  if (column.required) keys.emplace_back("required = true");
  if (column.sensitive) keys.emplace_back("sensitive = true");
  if (column.takes_rest) keys.emplace_back("rest = true");
  if (!column.equals.empty()) keys.push_back(key("equals", column.equals));
  return fmt::format("{}  {{ {} }},\n", comments(column.doubts, "  "), fmt::join(keys, ", "));
}

std::string test_of_footer(const Table& table) {
  std::string test = fmt::format("matches(text({}), '(?s)({}).*')", table.columns[0].name,
                                 fmt::join(table.openings, "|"));
  for (const Column& column : table.columns | std::views::drop(1))
    test += fmt::format(" and blank({})", column.name);
  return test;
}

std::string marker_line(const Draft& draft, const Table& table) {
  if (table.is_filler && !draft.is_fixed()) return key("when", test_of_footer(table)) + "\n";
  if (table.label && *table.label < table.columns.size())
    return key("when", fmt::format("contains(lower(text({})), 'total')",
                                   table.columns[*table.label].name)) +
           "\n";
  if (table.blank && *table.blank < table.columns.size())
    return key("when", fmt::format("blank({})", table.columns[*table.blank].name)) + "\n";
  if (table.marker.empty()) return {};
  if (table.marker_at.offset == 0) {
    return key("starts_with",
               table.marker + (marks_whole_field(draft, table) ? draft.framing.separator : "")) +
           "\n";
  }
  const auto column = std::ranges::find_if(table.columns, &Column::is_marker);
  return key("when", fmt::format("{} = '{}'", column->name, table.marker)) + "\n";
}

std::string table_text(const Draft& draft, const Table& table) {
  std::string text = fmt::format("{}[[table]]\n{}\n{}", comments(table.doubts),
                                 key("name", table.name), marker_line(draft, table));
  if (table.is_filler) text += "control = true\n";
  text += "columns = [\n";
  for (const Column& column : table.columns) text += column_line(draft, table, column);
  return text + "]\n";
}

/// A number's text may be longer than its digits.
std::string test_of_size(const Column& column) {
  const std::string bound = "1" + std::string(column.max_size - column.max_places, '0');
  std::string test = fmt::format("{0} > -{1} and {0} < {1}", column.name, bound);
  if (column.max_places > 0 && !column.number.whole)
    test += fmt::format(" and {0} = round({0}, {1})", column.name, column.max_places);
  return test;
}

std::string rules_text(const Table& table) {
  constexpr std::uint32_t kMostDigits = 30;  // a larger bound would overflow
  std::string text;
  for (const Column& column : table.columns) {
    const auto add = [&](const char* check, const std::string& rest) {
      text += fmt::format("\n[[rule]]\n{}\n{}\n{}\n{}\n", key("table", table.name),
                          key("column", column.name), key("check", check), rest);
    };
    if (column.max_size > 0 && !column.is_number())
      add("MAX_SIZE", fmt::format("parameter = {}", column.max_size));
    if (column.max_size > 0 && column.is_number() && column.max_size <= kMostDigits &&
        column.equals.empty())
      add("ASSERT", key("parameter", test_of_size(column)));
    if (!column.date || !column.has_zero_dates) continue;
    const std::string& format = column.date->pattern();
    const std::string zeros(format.size(), '0');
    add("DATE", fmt::format("{0}\n{1}\n# As a date, it is date(if({2} = '{3}', '', {2}), '{4}').",
                            key("parameter", format),
                            key("when", fmt::format("{} != '{}'", column.name, zeros)), column.name,
                            zeros, format));
  }
  return text;
}

/// Named parts go to `groups`.
std::string structure_text(const Draft& draft, const Part& part, std::string& groups) {
  Names words;
  for (const Part& inner : part.parts) {
    std::string word =
        inner.parts.empty() ? draft.tables[inner.table].name : structure_text(draft, inner, groups);
    if (!inner.name.empty()) {
      groups += key(inner.name, std::exchange(word, inner.name)) + "\n";
    } else if (!inner.parts.empty()) {
      word = fmt::format("({})", word);
    }
    if (inner.repeats) word += inner.may_be_absent ? '*' : '+';
    if (!inner.repeats && inner.may_be_absent) word += '?';
    words.push_back(std::move(word));
  }
  return fmt::to_string(fmt::join(words, part.is_choice ? " | " : " "));
}

Names framing_keys(const spec::Framing& framing) {
  const bool is_fixed = framing.format == spec::Format::fixed;
  Names keys{"version = 1", key("format", is_fixed ? "fixed" : "delimited")};
  const auto add = [&](bool applies, std::string line) {
    if (applies) keys.push_back(std::move(line));
  };
  add(framing.encoding != "utf-8", key("encoding", framing.encoding));
  add(!is_fixed, key("separator", framing.separator));
  add(!is_fixed, key("quote", framing.quote));
  add(framing.escape.has_value(), key("escape", framing.escape));
  add(framing.trims, "trim = true");
  add(framing.units == spec::Units::bytes, key("units", "bytes"));
  add(framing.line_end == spec::LineEnd::none, key("line_end", "none"));
  add(framing.line_end == spec::LineEnd::custom, key("line_end", framing.custom_line_end));
  add(framing.skip_lines > 0, fmt::format("skip_lines = {}", framing.skip_lines));
  add(!framing.comment.empty(), key("comment", framing.comment));
  add(framing.expects_empty_rows, "skip_empty_rows = true");
  add(framing.allows_ctrl_z, "ctrl_z = true");
  add(framing.loose_padding, "loose_padding = true");
  add(!is_fixed, fmt::format("header_row = {}", framing.header_row));
  return keys;
}

}  // namespace

std::string type_keys(const Column& column, bool is_fixed) {
  constexpr std::array kTypes{"text", "integer", "decimal", "date", "datetime", "boolean"};
  Names keys;
  if (column.type != ColumnType::text)
    keys.push_back(key("type", kTypes[std::to_underlying(column.type)]));
  if (column.is_digits) keys.push_back(key("pattern", "[0-9]+"));
  if (column.date) keys.push_back(key("format", column.date->pattern()));
  if (column.is_number()) add_number_keys(column, is_fixed, keys);
  if (is_fixed && column.padding == spec::Padding::before) keys.push_back(key("align", "right"));
  if (is_fixed && column.padding == spec::Padding::none) keys.push_back(key("pad", "0"));
  return fmt::to_string(fmt::join(keys, ", "));
}

std::string list_key(const Column& column) {
  return fmt::format("one_of = [{}]",
                     fmt::join(column.one_of | std::views::transform(toml_string), ", "));
}

std::string to_toml(const Draft& draft) {
  std::string text = fmt::format(
      "# A draft by `flatproof infer`. Settle each \"Unsure\" with the sender before relying on "
      "it.\n{}{}\n",
      comments(draft.doubts), fmt::join(framing_keys(draft.framing), "\n"));
  if (draft.tables.size() > 1) {
    std::string groups;
    text += key("structure", structure_text(draft, draft.structure, groups)) + "\n";
    if (!groups.empty()) text += "\n[groups]\n" + groups;
  }
  for (const Table& table : draft.tables) text += "\n" + table_text(draft, table);
  for (const Table& table : draft.unseen) {
    text += "\n";
    bool starts_line = true;
    for (const char c : table_text(draft, table)) {
      if (std::exchange(starts_line, c == '\n') && c != '#') text += "# ";
      text += c;
    }
  }
  for (const Table& table : draft.tables) text += rules_text(table);
  for (const Excuse& excuse : draft.excuses) {
    text += fmt::format("\n[[allow]]\n{}\n", key("code", excuse.code));
    if (!excuse.table.empty()) text += key("table", excuse.table) + "\n";
    if (!excuse.column.empty()) text += key("column", excuse.column) + "\n";
    text += key("reason", "Unsure: " + excuse.reason) + "\n";
  }
  return text;
}

}  // namespace flatproof::infer

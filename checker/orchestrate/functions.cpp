#include "orchestrate/functions.hpp"

#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof::orchestrate {
namespace {

using Kind = Result::Kind;

/// Not known to the documentation, or not known to us.
struct Unverified {
  std::string what;
  bool is_out_of_range = false;
};
struct Thrown {
  std::string why;
};

Result text_of(std::string_view text) { return {Kind::text, std::string(text)}; }
Result number_of(const Decimal& number) { return {.kind = Kind::number, .number = number}; }
Result truth_of(bool truth) { return {.kind = Kind::truth, .number = Decimal::of(truth ? 1 : 0)}; }

/// The operands of one call; the receiver is the first.
struct Call {
  const Step& step;
  const World& world;
  std::vector<Result> operands;

  [[noreturn]] void refuse() const {
    throw Unverified{fmt::format("{}() on such operands", step.name)};
  }

  Result& as(Kind kind, std::size_t index) {
    if (index >= operands.size() || operands[index].kind != kind) refuse();
    return operands[index];
  }
  std::string_view text(std::size_t index = 0) {
    return index < operands.size() && operands[index].kind == Kind::item
               ? world.item
               : as(Kind::text, index).text;
  }
  Decimal number(std::size_t index) { return as(Kind::number, index).number; }
  std::size_t count(std::size_t index) {
    const Decimal value = number(index);
    if (value.scale != 0 || value.units < 0 || value.units > spec::kLongestRow)
      throw Unverified{fmt::format("{}() with a count that is negative or not whole", step.name)};
    return static_cast<std::size_t>(value.units);
  }

  /// Text whose positions matter.
  std::string_view measured() {
    if (std::ranges::any_of(text(), [](char c) { return to_byte(c) >= 0xF0; }))
      throw Unverified{
          "whether a character beyond U+FFFF, such as an emoji, counts as one position or two"};
    return text();
  }
};

Result substring(Call& call) {
  const std::string_view text = call.measured();
  if (call.count(2) > count_characters(text))
    throw Unverified{"what substring() does with an end past the end of the line", true};
  if (call.count(1) > call.count(2))
    throw Unverified{"what substring() does with a start after its end", true};
  const std::string_view start = first_characters(text, call.count(2));
  return text_of(start.substr(first_characters(start, call.count(1)).size()));
}

Result trimmed(std::string_view text) {
  while (!text.empty() && to_byte(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && to_byte(text.back()) <= ' ') text.remove_suffix(1);
  return text_of(text);
}

Result to_number(std::string_view text, const Step& step) {
  const Decimal number = parse_number(text);
  if (!number.exact())
    throw Thrown{fmt::format("{}() throws on {}", step.name,
                             is_blank(text) ? "a blank" : "text that is not a plain number")};
  return number_of(number);
}

Result to_truth(std::string_view text, const Step& step) {
  if (text == "true" || text == "false") return truth_of(text == "true");
  if (parse_boolean(text)) throw Unverified{"whether a boolean may be 1, 0 or in capitals"};
  throw Thrown{fmt::format("{}() throws on {}", step.name,
                           is_blank(text) ? "a blank" : "text that is not a boolean")};
}

/// The argument is how many characters are added, not the final width.
std::string padding(Call& call) {
  std::string added;
  for (std::size_t left = call.count(1); left > 0; --left)
    added += call.operands.size() > 2 ? call.text(2) : " ";
  return added;
}

/// Adjacent separators count as one.
Result split(Call& call) {
  if (call.text(1).empty()) call.refuse();
  return {.kind = Kind::list,
          .list = absl::StrSplit(std::string(call.text()), std::string(call.text(1)),
                                 absl::SkipEmpty())};
}

Result element(Call& call) {
  const Names& list = call.as(Kind::list, 0).list;
  if (call.count(1) >= list.size()) throw Thrown{"the list has too few parts"};
  return text_of(list[call.count(1)]);
}

Result column_value(Call& call) {
  const bool is_item = call.operands[0].kind == Kind::item;
  const World other{call.world.format, call.world.framing, call.world.names,
                    is_item ? std::string_view() : call.as(Kind::csv_row, 0).text};
  const std::string& name = call.step.name;
  const Names& names = call.world.names;
  const bool goes_by_index = name.contains("AtIndex");
  const std::size_t index =
      goes_by_index
          ? call.count(1)
          : static_cast<std::size_t>(std::ranges::find(names, call.text(1)) - names.begin());
  if (!goes_by_index && index == names.size())
    throw Thrown{fmt::format("the CSV has no column named {}", toml_string(call.text(1)))};
  const read::PlainRow& row = (is_item ? call.world : other).csv_row();
  const std::string_view text = index < row.fields.size() ? row.value(index) : "";
  if (text.empty() && name.ends_with("WithDefault") && call.operands.size() > 2)
    return call.operands[2];
  if (index >= row.fields.size())
    throw Thrown{fmt::format("the row has only {}", counted(row.fields.size(), "field"))};
  if (name.starts_with("number")) return to_number(text, call.step);
  return name.starts_with("boolean") ? to_truth(text, call.step) : text_of(text);
}

void drop(std::vector<Lines>& lines, std::size_t count, bool from_end, bool whole_rows = false) {
  const auto next = [&] { return from_end ? lines.end() - 1 : lines.begin(); };
  while (!lines.empty() && (count > 0 || (whole_rows && next()->kind == Lines::Kind::continued))) {
    if (next()->count > 1) throw Unverified{"a step that drops so many lines"};
    if (!whole_rows || next()->kind != Lines::Kind::continued) --count;
    lines.erase(next());
  }
}

Result end_line(Call& call, bool is_last) {
  Result& text = call.as(Kind::lines, 0);
  if (call.world.file == nullptr) return {Kind::item};
  if (text.lines.empty())
    throw Unverified{fmt::format("what {}() gives for an empty file", call.step.name)};
  return text_of((is_last ? text.lines.back() : text.lines.front()).text);
}

Result csv_rows(Call& call) {
  Result rows = call.as(Kind::lines, 0);
  std::erase_if(rows.lines, [](const Lines& each) { return each.kind == Lines::Kind::continued; });
  const std::size_t start = call.operands.size() > 1 ? call.count(1) : 0;
  drop(rows.lines, start + (call.world.format.header_row ? 1 : 0), false, true);
  return rows;
}

Result count_of(const Result& text) {
  Int128 count = 0;
  for (const Lines& each : text.lines) count += each.count;
  return number_of(Decimal::of(count));
}

Result as_string(Call& call) {
  const Result& value = call.operands[0];
  if (value.kind == Kind::lines) throw Unverified{"the whole file as one string"};
  return value.kind == Kind::number ? text_of(to_string(value.number)) : text_of(call.text());
}

Result compare(Call& call) {
  const bool are_texts = call.operands[0].kind == Kind::text || call.operands[0].kind == Kind::item;
  const std::strong_ordering order =
      are_texts ? call.text(0) <=> call.text(1)
                : call.operands[0].number <=> call.as(call.operands[0].kind, 1).number;
  const std::string& symbol = call.step.name;
  if (std::is_eq(order)) return truth_of(symbol.ends_with('=') && symbol != "!=");
  return truth_of(symbol == "!=" || symbol[0] == (std::is_lt(order) ? '<' : '>'));
}

Result divide(Call& call) {
  if (call.number(1).units == 0) throw Thrown{"it divides by zero"};
  return number_of(call.number(0) / call.number(1));
}

using Function = Result (*)(Call&);

const std::map<std::string_view, Function>& text_functions() {
  // clang-format off
  static const std::map<std::string_view, Function> table{
    {"asTEXT", [](Call& call) { return call.as(Kind::lines, 0); }},
    {"asCSV", [](Call& call) { return call.as(Kind::lines, 0); }},
    {"lines", [](Call& call) { return call.as(Kind::lines, 0); }},
    {"rows", csv_rows},
    {"removeEmptyLines", [](Call& call) {
      std::erase_if(call.as(Kind::lines, 0).lines, [](const Lines& each) { return each.kind == Lines::Kind::empty; });
      return call.operands[0]; }},
    {"dropFirstAndLastLines", [](Call& call) {
      drop(call.as(Kind::lines, 0).lines, call.count(1), false);
      drop(call.operands[0].lines, call.count(2), true);
      return call.operands[0]; }},
    {"firstLine", [](Call& call) { return end_line(call, false); }},
    {"lastLine", [](Call& call) { return end_line(call, true); }},
    {"lineCount", [](Call& call) { return count_of(call.as(Kind::lines, 0)); }},
    {"countRows", [](Call& call) { return count_of(csv_rows(call)); }},
    {"countColumns", [](Call& call) {
      const Result first = end_line(call, false);
      const World line{call.world.format, call.world.framing, call.world.names, first.text};
      return number_of(Decimal::of(line.csv_row().fields.size())); }},
  };
  // clang-format on
  return table;
}

Function function_named(std::string_view name) {
  // clang-format off
  static const std::map<std::string_view, Function> table{
    {"substring", substring},
    {"trim", [](Call& call) { return trimmed(call.text()); }},
    {"truncate", [](Call& call) { return text_of(first_characters(call.measured(), call.count(1))); }},
    {"leftPad", [](Call& call) { return text_of(padding(call).append(call.text())); }},
    {"rightPad", [](Call& call) { return text_of(std::string(call.text()) + padding(call)); }},
    {"length", [](Call& call) { return number_of(Decimal::of(count_characters(call.measured()))); }},
    {"upperCase", [](Call& call) { return text_of(to_upper(call.text())); }},
    {"startsWith", [](Call& call) { return truth_of(call.text().starts_with(call.text(1))); }},
    {"isNumber", [](Call& call) { return truth_of(parse_number(call.text()).exact()); }},
    {"isNumeric", [](Call& call) { return truth_of(parse_number(call.text()).exact()); }},
    {"toNumber", [](Call& call) { return to_number(call.text(), call.step); }},
    {"toString", as_string},
    {"split", split},
    {"get", element},
    {"fromLine", [](Call& call) { return Result{.kind = Kind::csv_row, .text = std::string(call.text(1))}; }},
    {"allColumnsAreEmpty", [](Call& call) { return truth_of(call.world.csv_row().values.empty()); }},
    {"not", [](Call& call) { return truth_of(!call.as(Kind::truth, 0).is_true()); }},
    {"&&", [](Call& call) { return truth_of(call.as(Kind::truth, 0).is_true() && call.as(Kind::truth, 1).is_true()); }},
    {"||", [](Call& call) { return truth_of(call.as(Kind::truth, 0).is_true() || call.as(Kind::truth, 1).is_true()); }},
    {"==", compare}, {"!=", compare}, {"<", compare}, {"<=", compare}, {">", compare}, {">=", compare},
    {"+", [](Call& call) {
      return call.operands[0].kind == Kind::number ? number_of(call.number(0) + call.number(1)) : text_of(std::string(call.text(0)).append(call.text(1))); }},
    {"-", [](Call& call) { return number_of(call.number(0) - call.number(1)); }},
    {"*", [](Call& call) { return number_of(call.number(0) * call.number(1)); }},
    {"/", divide},
  };
  // clang-format on
  if (const auto entry = table.find(name); entry != table.end()) return entry->second;
  if (const auto entry = text_functions().find(name); entry != text_functions().end())
    return entry->second;
  for (const std::string_view ending : {"WithDefault", "AtIndex"}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  return name == "columnValue" || name == "numberColumnValue" || name == "booleanColumnValue"
             ? column_value
             : nullptr;
}

Result value_of(const Step& step, const World& world) {
  switch (step.kind) {
    case Step::Kind::text:
      return text_of(step.name);
    case Step::Kind::number:
      return number_of(parse_number(step.name));
    case Step::Kind::truth:
      return truth_of(step.name == "true");
    case Step::Kind::item:
      return {Kind::item};
    case Step::Kind::field:
      if (world.file != nullptr) throw Unverified{fmt::format("`{}`", step.source)};
      return text_of(world.item);
    case Step::Kind::file:
      return {.kind = Kind::lines,
              .lines = world.file != nullptr ? world.file->lines() : std::vector<Lines>()};
    default:
      break;
  }
  const Function function = step.kind == Step::Kind::call ? function_named(step.name) : nullptr;
  if (function == nullptr) throw Unverified{fmt::format("`{}`", step.name)};
  Call call{step, world, {}};
  call.operands.reserve(step.operands.size());
  for (const Step& operand : step.operands) {
    const Result& value = call.operands.emplace_back(value_of(operand, world));
    const bool is_connective = step.name == "&&" || step.name == "||";
    if (is_connective && value.kind == Kind::truth && value.is_true() == (step.name == "||"))
      return value;
  }
  return function(call);
}

}  // namespace

bool is_out_of_the_way(std::string_view mark) {
  return mark.empty() ||
         (to_byte(mark[0]) < ' ' && mark.find_first_of("\t\r\n") == std::string_view::npos);
}

spec::Framing CsvFormat::framing() const {
  const auto mark_of = [](const std::string& mark) {
    return is_out_of_the_way(mark) || mark.size() > 1 ? std::nullopt : std::optional(mark[0]);
  };
  spec::Framing framing;
  framing.separator = separator;
  framing.quote = mark_of(quote);
  framing.escape = escape == quote ? std::nullopt : mark_of(escape);
  return framing;
}

const read::PlainRow& World::csv_row() const {
  if (!fields && !read::read_plainly(item, true, framing, fields.emplace())) fields.emplace();
  return *fields;
}

Result run(const Step& step, const World& world) {
  try {
    Result result = value_of(step, world);
    return result.kind == Kind::item ? text_of(world.item) : result;
  } catch (const Thrown& thrown) {
    return {Kind::thrown, thrown.why};
  } catch (const Unverified& unverified) {
    return {.kind = Kind::unverified,
            .text = unverified.what,
            .is_out_of_range = unverified.is_out_of_range};
  }
}

const Step* find_unmodelled(const Step& step) {
  return find_step(step, [](const Step& each) {
    return each.kind == Step::Kind::unmodelled ||
           (each.kind == Step::Kind::call && function_named(each.name) == nullptr);
  });
}

bool reads_whole_file(std::string_view function) { return text_functions().contains(function); }

}  // namespace flatproof::orchestrate

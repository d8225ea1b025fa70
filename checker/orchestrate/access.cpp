#include "orchestrate/access.hpp"

#include <fmt/format.h>

#include "orchestrate/functions.hpp"
#include "value/json_text.hpp"

namespace flatproof::orchestrate {
namespace {

using Way = Access::Way;

std::optional<std::uint32_t> count_at(const Step& call, std::size_t index) {
  if (index >= call.operands.size()) return std::nullopt;
  const Step& operand = call.operands[index];
  if (find_step(operand, [](const Step& each) {
        return each.kind != Step::Kind::number && each.kind != Step::Kind::call;
      }) != nullptr)
    return std::nullopt;
  const Result count = run(operand, {CsvFormat(), spec::Framing(), {}});
  const bool is_count = count.kind == Result::Kind::number && count.number.scale == 0 &&
                        count.number.units >= 0 && count.number.units <= spec::kLongestRow;
  return is_count ? std::optional(static_cast<std::uint32_t>(count.number.units)) : std::nullopt;
}

std::optional<std::string> text_at(const Step& call, std::size_t index) {
  const bool is_text =
      index < call.operands.size() && call.operands[index].kind == Step::Kind::text;
  return is_text ? std::optional(call.operands[index].name) : std::nullopt;
}

/// A call on the whole line.
void take_from_line(Access& access, const Step& step) {
  const auto first = count_at(step, 1);
  const auto second = count_at(step, 2);
  if (step.name == "rightPad" && first) {
    access.padded_by += *first;
  } else if (step.name == "substring" && first && second && *first <= *second) {
    access.way = Way::slice;
    access.span = {*first, *second - *first};
  } else if (step.name.contains("olumnValue") && (first || text_at(step, 1))) {
    access.way = first ? Way::index : Way::name;
    access.index = first;
    access.text = text_at(step, 1).value_or("");
    access.gives_number = step.name.starts_with("number");
    access.gives_truth = step.name.starts_with("boolean");
    access.has_default = step.name.ends_with("WithDefault");
  } else if (step.name == "split" && text_at(step, 1)) {
    access.way = Way::split;
    access.text = *text_at(step, 1);
  } else if (step.name == "trim") {
    access.does_more = true;
  } else if (step.name != "toString") {
    access.way = Way::other;
  }
}

}  // namespace

Access access_of(const Step& step) {
  if (step.kind == Step::Kind::field) return {Way::written, step.source};
  if (step.kind == Step::Kind::item) return {Way::line, step.source};
  if (step.kind != Step::Kind::call) return {};
  if (step.name == "firstLine" || step.name == "lastLine")
    return {Way::line, step.source + ".toString()"};
  if (step.name == "fromLine" && step.operands.size() > 1)
    return {access_of(step.operands[1]).way, step.source};
  Access access = access_of(step.operands[0]);
  if (access.way == Way::line) {
    take_from_line(access, step);
  } else if (access.way == Way::split && !access.index && count_at(step, 1)) {
    access.index = count_at(step, 1);
  } else if (step.name == "trim") {
    access.trims = true;
  } else if (step.name == "toNumber") {
    access.gives_number = true;
  } else {
    access.does_more = true;
    access.changes_case |= step.name == "upperCase";
  }
  return access;
}

std::string right_expression(const spec::Spec& spec, spec::TableId table, spec::ColumnId id,
                             const std::string& item, bool as_number, bool by_name) {
  const spec::Framing& framing = spec.layout_of(table).framing;
  const spec::Column& column = spec.table(table).columns[id];
  std::string text = item;
  if (framing.format == spec::Format::fixed) {
    if (framing.loose_padding || framing.line_end_in_length)
      text += fmt::format(".rightPad({})", spec.table(table).row_length);
    text += fmt::format(".substring({}, {}).trim()", column.span.offset, column.span.end());
  } else {
    const char* suffix = framing.loose_padding ? "WithDefault" : "";
    text += fmt::format(".columnValue{}{}(", by_name ? "" : "AtIndex", suffix);
    text += by_name ? in_quotes(column.heading) : std::to_string(id);
    text += framing.loose_padding ? ", \"\")" : ")";
    if (framing.trims) text += ".trim()";
  }
  if (!as_number) return text;
  text += ".toNumber()";
  return column.number.implied_places == 0
             ? text
             : text + " / 1" + std::string(column.number.implied_places, '0');
}

std::string right_padding(const spec::Column& column, const std::string& value) {
  const std::uint32_t width = column.span.width;
  // A number that is too long must not be cut to fit.
  const std::string cut = column.is_number() ? value : fmt::format("{}.truncate({})", value, width);
  return fmt::format("{0}.{1}Pad({2} - {0}.length(){3})", cut,
                     column.padding == spec::Padding::after ? "right" : "left", width,
                     column.padding == spec::Padding::none ? ", \"0\"" : "");
}

}  // namespace flatproof::orchestrate

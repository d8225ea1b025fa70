#include <fmt/format.h>

#include "analyze/probe.hpp"
#include "checks/spec_codes.hpp"
#include "read/batch.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using logic::Claim;
using orchestrate::Result;
using Way = orchestrate::Access::Way;

/// Whether what is written at the right width is read back as another value.
bool lint_read_back(const Probe& probe, const std::string& value, Claim goal) {
  const auto trial =
      probe.try_on(probe.column.is_number() ? probe.row.filled(probe.reading.column) : goal);
  if (!trial) return false;
  std::string given = trial->field;
  if (probe.column.padding == spec::Padding::none) given = to_string(parse_number(given));
  const Result result = orchestrate::run(
      probe.reading.step, {probe.reader.format, probe.reader.framing, probe.names, given});
  const std::string_view back = read::unpadded(result.text, probe.column.padding);
  const bool is_same = back == given || (probe.column.is_number() && parse_number(back).exact() &&
                                         parse_number(back) == parse_number(given));
  if (result.kind != Result::Kind::text || is_same ||
      find_call(probe.reading.step, "upperCase") != nullptr)
    return false;
  probe.add(codes::kPadWidth, Severity::error,
            fmt::format("this writes `{}` as `{}`, which is another value", given, result.text),
            "it cuts too much, or pads on the wrong side or with the wrong character",
            Trial{result.text, given, {}}, orchestrate::right_padding(probe.column, value));
  return true;
}

}  // namespace

bool lint_writing(const Probe& probe) {
  const std::uint32_t width = probe.column.span.width;
  const orchestrate::Step* pad = find_step(probe.reading.step, [](auto& step) {
    return step.is_call("leftPad") || step.is_call("rightPad");
  });
  const bool adds_constant = pad != nullptr && pad->operands.size() > 1 &&
                             pad->operands[1].kind == orchestrate::Step::Kind::number;
  if (width == 0 && !adds_constant) return false;
  spec::Column wanted = probe.column;
  if (width == 0) {
    wanted.span.width = static_cast<std::uint32_t>(parse_number(pad->operands[1].name).units);
    wanted.padding = pad->name == "rightPad" ? spec::Padding::after : spec::Padding::before;
    if (pad->operands.size() > 2 && pad->operands[2].name == "0")
      wanted.padding = spec::Padding::none;
  }
  const std::string value =
      probe.access.way == Way::written ? probe.access.item : pad->operands[0].source;
  const auto say = [&](const std::string& given, const Result& result, Severity severity) {
    if (result.kind != Result::Kind::text || count_characters(result.text) == wanted.span.width)
      return false;
    const bool is_by_padding = adds_constant && count_characters(given) < wanted.span.width;
    probe.add(
        codes::kPadWidth, severity,
        fmt::format("this writes `{}` as {}, not {}", given,
                    counted(count_characters(result.text), "character"), wanted.span.width),
        is_by_padding
            ? fmt::format("the argument of {} is how many to add, not the final width", pad->name)
            : "truncate, then pad by the difference",
        Trial{result.text, given, {}}, orchestrate::right_padding(wanted, value));
    return true;
  };
  for (const Claim goal : {probe.is_short(), probe.row.filled(probe.reading.column)}) {
    if (const auto trial = probe.try_on(goal);
        trial && say(trial->field, trial->result, Severity::error))
      return true;
  }
  if (width > 0 && probe.access.way == Way::written &&
      (lint_read_back(probe, value, probe.is_short()) ||
       lint_read_back(probe, value, probe.claims.length(probe.text(), {width}))))
    return true;
  const std::string too_long(wanted.span.width + 1, 'X');
  return probe.access.way == Way::written && probe.column.type == spec::ColumnType::text &&
         pad != nullptr &&
         say(too_long,
             orchestrate::run(probe.reading.step,
                              {probe.reader.format, probe.reader.framing, probe.names, too_long}),
             Severity::warning);
}

}  // namespace flatproof::analyze

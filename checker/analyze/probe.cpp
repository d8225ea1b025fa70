#include "analyze/probe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analyze/orchestrate_settings.hpp"
#include "spec/value.hpp"

namespace flatproof::analyze {
namespace {

using logic::Claim;
using orchestrate::Result;
using spec::ColumnId;
using Way = orchestrate::Access::Way;

std::string outcome(const spec::Column& column, const std::optional<Trial>& trial) {
  if (!trial || !trial->misread || trial->result.kind == Result::Kind::unverified) return "";
  if (!trial->result.has_value()) return "on this row " + trial->result.text;
  const bool is_text = trial->result.kind == Result::Kind::text;
  const spec::Value meant = value_of({&column, trial->field}, spec::Type::number);
  return fmt::format(
      "in this row it reads `{}` for `{}`",
      is_text ? trial->result.text : to_string(trial->result.number),
      is_text || !column.is_number() || !meant.known() ? trial->field : to_string(meant.number()));
}

}  // namespace

Probe::Probe(Linting& into, Examples& from, spec::TableId id, const orchestrate::Reading& of)
    : linting(into), examples(from), table_id(id), reading(of) {
  if (!names.empty() || !reader.format.header_row || !framing.header_row) return;
  for (const spec::Column& each : table.columns) names.push_back(each.heading);
}

Claim Probe::is_short() const {
  return column.span.width < 2 ? claims.yes() : claims.length(text(), {1, column.span.width - 1});
}

Claim Probe::all_full() const {
  std::vector<Claim> parts;
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    const spec::Span span = table.columns[id].span;
    if (span.width == 0 || table.columns[id].absent || span.end() < column.span.offset ||
        span.offset > column.span.end())
      continue;
    parts.push_back(claims.length(row.variable(id), {span.width}));
    if (!examples.row(table_id, claims.all(parts))) parts.pop_back();
  }
  return claims.all(parts);
}

std::optional<Trial> Probe::try_on(Claim goal, bool trims_line) const {
  const auto made = examples.row(table_id, goal);
  if (!made) return std::nullopt;
  Trial trial{examples.workshop.writers[0].line(*made), made->fields[reading.column], {}};
  if (trims_line) trial.line.erase(trial.line.find_last_not_of(' ') + 1);
  const std::string& item = access.way == Way::written ? trial.field : trial.line;
  const orchestrate::Sighting sighting{spec,
                                       table_id,
                                       {reader.format, reader.framing, names, item},
                                       std::ranges::contains(made->fields, ""),
                                       true};
  trial.result = orchestrate::run(reading.step, sighting.world);
  trial.misread = compare(reader, reading, sighting, {&column, trial.field}, &trial.wording);
  return trial;
}

void Probe::add(const Code& code, Severity severity, const std::string& message,
                const std::string& advice, const std::optional<Trial>& trial,
                std::string right) const {
  if (right.empty()) right = corrected(spec, reader, table_id, reading);
  const bool says_outcome =
      message.starts_with("the reader would") || (trial && message == trial->result.text);
  Names help{says_outcome ? "" : outcome(column, trial), advice};
  std::erase(help, "");
  linting.remarks.add({code, severity, reading.step.place, message,
                       fmt::to_string(fmt::join(help, "; ")), table.name, column.name, "reader",
                       right == reading.step.source ? "" : setting(column.name, right),
                       trial ? std::optional(trial->line) : std::nullopt});
}

}  // namespace flatproof::analyze

#include "orchestrate/misread.hpp"

#include <algorithm>

#include "checks/codes.hpp"
#include "spec/value.hpp"
#include "value/text.hpp"

namespace flatproof::orchestrate {
namespace {

using Way = Access::Way;
using Kind = Result::Kind;

/// Whether the result is the field. Nothing if the field has no value to compare with.
std::optional<bool> agrees(const Result& result, const Reading& reading, const spec::Field& field) {
  if (is_blank(field.text) && reading.access.has_default && result.has_value()) return true;
  if (result.kind == Kind::text) {
    const std::string_view got = reading.access.trims ? trim(result.text) : result.text;
    const std::string_view meant = reading.access.trims ? trim(field.text) : field.text;
    return reading.access.changes_case ? equal_ignoring_case(got, meant) : got == meant;
  }
  if (result.kind == Kind::list) return std::nullopt;
  const bool is_truth = result.kind == Kind::truth;
  if (is_truth && !reading.access.gives_truth) return std::nullopt;
  const spec::Value value = value_of(field, is_truth ? spec::Type::boolean : spec::Type::number);
  return result.has_value() && value.known() && value.number() == result.number;
}

const Code& cause(const Reader& reader, const Reading& reading, const Sighting& row,
                  const spec::Column& column) {
  const Access& access = reading.access;
  const spec::Framing& framing = row.spec.layouts[0].framing;
  const bool counts_bytes = framing.units == spec::Units::bytes && !is_ascii(row.world.item);
  const bool is_elsewhere = access.span.offset != column.span.offset ||
                            access.span.width != column.span.width ||
                            access.span.end() > count_characters(row.world.item) + access.padded_by;
  if (access.way == Way::slice && (is_elsewhere || counts_bytes)) return codes::kOffByOne;
  if (access.way == Way::split) {
    const bool has_marks =
        row.world.item.find_first_of(std::string{
            framing.quote.value_or('\n'), framing.escape.value_or('\n')}) != std::string_view::npos;
    if (row.has_empty_field || has_marks)
      return row.has_empty_field ? codes::kCollapsedField : codes::kEscapeMisread;
  }
  if (access.goes_through_csv() && reader.framing.separator != framing.separator)
    return codes::kWrongSeparator;
  if (access.goes_through_csv() && has_disputed_mark(reader, framing, row.world.item))
    return codes::kEscapeMisread;
  return codes::kReaderMismatch;
}

/// What a wrong reading picks up may be a neighbour's.
bool may_take_secret(const Access& access, const Sighting& row) {
  if (row.is_made_up || !row.spec.layouts[0].has_sensitive) return false;
  if (access.way != Way::slice || access.does_more || !is_ascii(row.world.item)) return true;
  std::uint32_t described = 0;
  for (const spec::Column& column : row.spec.table(row.table).columns) {
    const std::uint32_t start = std::max(column.span.offset, access.span.offset);
    const std::uint32_t end = std::min(column.span.end(), access.span.end());
    if (column.absent || start >= end) continue;
    if (column.sensitive) return true;
    described += end - start;
  }
  return described < access.span.width;
}

Message help_for(const Code& code, const Reader& reader, const Reading& reading,
                 const Sighting& row) {
  if (&code == &codes::kWrongSeparator)
    return Message("give the CSV Format the separator {}",
                   toml_string(row.spec.layouts[0].framing.separator));
  if (&code == &codes::kEscapeMisread && reading.access.goes_through_csv())
    return Message(
        "the CSV Format's quote or escape is not the layout's; `flatproof show --orchestrate` "
        "prints one that is");
  if (&code == &codes::kReaderThrows && reading.access.gives_number)
    return Message("test the text with isNumber() before converting it");
  const std::string right = corrected(row.spec, reader, row.table, reading);
  return right == reading.step.source ? Message() : Message("read it with {}", right);
}

/// Whether a value has a quote or an escape of the reader's that the layout does not share.
bool holds_foreign_mark(std::string_view text, const spec::Framing& layout,
                        const spec::Framing& reader) {
  const auto holds = [&](std::optional<char> ours, std::optional<char> theirs) {
    return theirs && theirs != ours && text.contains(*theirs);
  };
  return holds(layout.escape, reader.escape) || holds(layout.quote, reader.quote);
}

}  // namespace

bool has_disputed_mark(const Reader& reader, const spec::Framing& framing, std::string_view line) {
  const auto has = [&](std::optional<char> mark) { return mark && line.contains(*mark); };
  const spec::Framing& theirs = reader.framing;
  const bool has_doubled_quote = framing.quote && line.contains(std::string(2, *framing.quote));
  return (theirs.quote != framing.quote && (has(theirs.quote) || has(framing.quote))) ||
         (theirs.escape != framing.escape &&
          (has(theirs.escape) || has(framing.escape) || has_doubled_quote));
}

std::optional<Misread> compare(const Reader& reader, const Reading& reading, const Sighting& row,
                               const spec::Field& field, Wording* wording) {
  const spec::Column& column = *field.column;
  // A value that is not of its type has a finding of its own.
  if (value_of(field, type_of(column)).state() == spec::Value::State::unknown) return std::nullopt;
  const auto say = [&](const Code& code, Severity severity, auto message) {
    if (wording != nullptr) *wording = {message(), help_for(code, reader, reading, row)};
    return Misread{&code, severity};
  };
  const Result result = run(reading.step, row.world);
  const bool starts_with_zero =
      field.text.size() > 1 && field.text[0] == '0' && is_digit(field.text[1]);
  if (result.kind == Kind::number && column.type == spec::ColumnType::text && starts_with_zero) {
    return say(codes::kReaderMismatch, Severity::warning, [&] {
      return Message("{} is text, and would lose its leading zeros as a number", column.name);
    });
  }
  if (result.kind != Kind::unverified && agrees(result, reading, field).value_or(true)) {
    if (!reading.access.goes_through_csv() ||
        !holds_foreign_mark(field.text, row.spec.layouts[0].framing, reader.framing))
      return std::nullopt;
    return say(codes::kEscapeMisread, Severity::warning, [&] {
      return Message(
          "{} holds the CSV Format's quote or escape, and Workday does not document what becomes "
          "of it here",
          column.name);
    });
  }

  const Code& code = cause(reader, reading, row, column);
  const bool is_plain = &code == &codes::kReaderMismatch;
  if (result.kind == Kind::unverified) {
    const bool is_trap = &code == &codes::kOffByOne && is_ascii(row.world.item);
    return say(is_trap ? code : codes::kUnverified, is_trap ? Severity::error : Severity::warning,
               [&] { return Message("the reading of {} rests on {}", column.name, result.text); });
  }
  if (result.kind == Kind::thrown) {
    return say(is_plain ? codes::kReaderThrows : code, Severity::error, [&] {
      return Message("the reader would fail on {}: {}", column.name, result.text);
    });
  }
  const bool keeps_padding = is_plain && result.kind == Kind::text &&
                             equal_ignoring_case(trim(result.text), trim(field.text)) &&
                             result.text.size() != field.text.size();
  return say(code, keeps_padding ? Severity::warning : Severity::error, [&] {
    if (keeps_padding) return Message("the reader would keep the spaces that pad {}", column.name);
    const Datum got(result.kind == Kind::text ? result.text : to_string(result.number),
                    may_take_secret(reading.access, row));
    const spec::Value value = value_of(field, spec::Type::number);
    const Datum meant(
        result.kind == Kind::number && value.known() ? to_string(value.number()) : field.text,
        column.sensitive && !row.is_made_up);
    return Message("the reader would read {} as `{}`, not `{}`", column.name, got, meant);
  });
}

std::string corrected(const spec::Spec& spec, const Reader& reader, spec::TableId table,
                      const Reading& reading) {
  const Access& access = reading.access;
  const spec::Layout& layout = spec.layouts[0];
  const bool by_name = access.way == Way::name && reader.format.columns.empty() &&
                       reader.format.header_row && layout.framing.header_row;
  const bool keeps_item = !access.item.empty() && access.way != Way::written;
  const bool is_required = std::ranges::any_of(spec.rules, [&](const spec::Rule& rule) {
    return rule.table == table && !rule.when &&
           (rule.expected ? !rule.may_be_blank
                          : equal_ignoring_case(rule.check.scalar, "REQUIRED")) &&
           std::ranges::any_of(rule.columns, [&](auto& name) {
             return spec.table(table).find_column(name.scalar) == reading.column;
           });
  });
  const spec::Column& column = spec.table(table).columns[reading.column];
  const std::string right =
      right_expression(spec, table, reading.column, keeps_item ? access.item : "data.EachLine.item",
                       access.gives_number && column.is_number() && column.number.is_usual() &&
                           (is_required || access.way == Way::slice),
                       by_name);
  return access.changes_case ? right + ".upperCase()" : right;
}

}  // namespace flatproof::orchestrate

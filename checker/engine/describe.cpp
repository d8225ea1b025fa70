#include "engine/describe.hpp"

#include <algorithm>

#include "checks/codes.hpp"
#include "engine/detours.hpp"
#include "engine/regroup.hpp"
#include "engine/shape.hpp"
#include "value/json_cell.hpp"

namespace flatproof::engine {
namespace {

using read::Damage;

bool cuts_a_character(const RowView& row) {
  return row.file().is_fixed(row.table()) && has_width_of(row.file(), row.row(), row.table()) &&
         column_cutting_a_character(row.typed().batch, row.row(), row.table());
}

Wording cut_character(const std::string& column) {
  return {Message("an edge of {} falls inside a character", column),
          Message("the sender cut a value to fit by bytes, without regard to characters")};
}

void describe_damage(const RowView& row, const Locator& locator, Finding& finding) {
  const spec::Framing& framing = row.file().framing;
  const Damage damage = row.row().damage;
  const std::string_view text = row.typed().batch.text(row.row());
  const std::size_t at =
      damage == Damage::encoding ? valid_utf8_size(text) : locator.written().damage_at;
  locator.at_bytes(finding, {at, at + 1});
  finding.spec = row.file().layout().place;

  const Message no_quotes("if the file never quotes its values, set quote = \"\"");
  if (damage == Damage::encoding) {
    finding.wording = {
        Message("these bytes are not valid {}", framing.encoding),
        looks_like_windows_1252(row)
            ? Message("set encoding = \"windows-1252\", or save the file as UTF-8")
            : Message("set the layout's `encoding`, or save the file as {}", framing.encoding)};
  } else if (damage == Damage::unclosed_quote) {
    finding.wording = {Message("this quote is never closed"), no_quotes};
  } else if (damage == Damage::dangling_escape) {
    finding.wording = {Message("the file ends with an escape character that escapes nothing")};
  } else if (damage == Damage::stray_quote &&
             trim(text.substr(0, at)).ends_with(framing.separator)) {
    finding.wording = {Message("this quote comes after spaces, so it does not open the field"),
                       Message("set trim = true, if those are not data")};
  } else {
    finding.wording = {damage == Damage::stray_quote
                           ? Message("this quote is inside a field that is not quoted")
                           : Message("this quote closes the field, but text follows it"),
                       no_quotes};
  }
}

void describe_length(const RowView& row, const Locator& locator, Finding& finding) {
  const spec::Table& table = row.table();
  const spec::Framing& framing = row.file().framing;
  const std::uint32_t width = row.row().width;
  const auto surplus = first_surplus_unit(row.typed().batch, row.row(), table);
  const std::uint32_t from =
      framing.loose_padding && surplus ? *surplus : std::min(width, table.row_length);
  locator.at_bytes(finding, locator.bytes_of(spec::Span{from, width}));
  finding.spec = table.row_length_place;
  finding.wording.message =
      Message("the row has {}; {} rows have {}",
              counted(width, framing.units == spec::Units::bytes ? "byte" : "character"),
              table.name, table.row_length);
  if (framing.row_length > 0 && width > framing.row_length && width % framing.row_length == 0) {
    finding.wording.help =
        Message("if rows run together with no line ends, set line_end = \"none\"");
  } else if (!framing.loose_padding &&
             is_trimmed(row.file(), row.typed().batch, row.row(), table)) {
    finding.wording.help =
        Message("if the sender {} spaces at the end of rows, set loose_padding = true",
                width < table.row_length ? "trims" : "adds");
  }
}

void describe_field_count(const RowView& row, const Locator& locator, Finding& finding) {
  const File& file = row.file();
  const auto& fields = locator.written().fields;
  const std::uint32_t wanted =
      is_regrouped(file, row.table())
          ? end_of(deal_fields(row.table(), locator.written().all_values(), 0))
          : file.width_of(row.table());
  const std::size_t end = row.row().size;
  finding.spec = row.table().place;
  if (fields.size() == wanted) {
    const auto filled = std::ranges::find_if(
        file.header.unnamed, [&](auto i) { return !is_blank(locator.written().value(i)); });
    locator.at_bytes(finding, {fields[*filled].begin, fields[*filled].end});
    finding.wording = {
        Message("field {} is filled, but the header row gives it no name", *filled + 1)};
    return;
  }
  locator.at_bytes(finding, {fields.size() > wanted ? fields[wanted].begin : end, end});
  const std::string has = counted(fields.size(), "field");
  finding.wording.message =
      file.follows_header(row.table())
          ? Message("the row has {}; the header row has {}", has, wanted)
          : Message("the row has {}; {} rows have {}", has, row.table().name, wanted);
  const bool only_empties = fields.size() > wanted &&
                            is_blank(locator.written().values.substr(fields[wanted - 1].value_end));
  // Where other rows fit, the empty field is more likely the last column's, pushed along.
  const bool is_habit = file.surveyed(row.table_id()).wrong_width == row.row().width;
  if (only_empties && !is_habit && file.framing.quote) {
    finding.wording.help = Message(
        "a value that holds {} must be in quotes; if only the end of the row has one too many, "
        "loose_padding = true allows that",
        toml_string(file.framing.separator));
  } else if (only_empties) {
    finding.wording.help =
        Message("if the sender adds separators at the end of rows, set loose_padding = true");
  } else if (fields.size() > wanted && file.framing.quote) {
    finding.wording.help =
        Message("a value that holds {} must be in quotes", toml_string(file.framing.separator));
  }
}

Names tables_after(const File& file, spec::Structure::StateId state) {
  const auto& states = file.layout().structure.states;
  Names names;
  for (const auto& move : states[state].moves) {
    const std::string& name = file.spec().table(states[move.to].table).name;
    if (!std::ranges::contains(names, name)) names.push_back(name);
  }
  if (states[state].may_end) names.emplace_back("the end of the file");
  return names;
}

}  // namespace

const Code& code_of_malformed(const RowView& row) {
  const Damage damage = row.row().damage;
  if (damage == Damage::unclosed_quote) return codes::kUnclosedQuote;
  if (damage == Damage::encoding || cuts_a_character(row)) return codes::kEncoding;
  if (damage != Damage::none) return codes::kEscapeMisread;
  return row.file().is_fixed(row.table()) ? codes::kRowLength : codes::kFieldCount;
}

void describe_malformed(const RowView& row, const Locator& locator, Finding& finding) {
  if (row.row().damage != Damage::none) {
    describe_damage(row, locator, finding);
  } else if (cuts_a_character(row)) {
    const ColumnId column = *column_cutting_a_character(row.typed().batch, row.row(), row.table());
    locator.at_column(finding, column);
    finding.spec = row.table().columns[column].place;
    finding.wording = cut_character(finding.column);
  } else if (row.file().is_fixed(row.table())) {
    describe_length(row, locator, finding);
  } else {
    describe_field_count(row, locator, finding);
  }
}

void describe_diagnosis(const RowView& row, const Diagnosis& diagnosis, const Locator& locator,
                        Finding& finding) {
  locator.at_bytes(finding, diagnosis.at);
  if (diagnosis.column) finding.column = row.table().columns[*diagnosis.column].name;
  finding.spec = diagnosis.spec;
  finding.wording = diagnosis.wording;
}

bool looks_like_windows_1252(const RowView& row) {
  if (row.row().damage != Damage::encoding || row.file().framing.encoding != "utf-8") return false;
  for (std::string_view rest = row.typed().batch.text(row.row()); !rest.empty();) {
    const char first = rest[0];
    const char32_t character = take_character(rest);
    if (first == '\xFF' || (character >= 0x80 && character != kInvalidCharacter)) return false;
  }
  return true;
}

std::optional<Diagnosis> find_shifted_marker(const RowView& row, spec::Structure::StateId state) {
  const File& file = row.file();
  const std::string_view text = row.typed().batch.text(row.row());
  const std::size_t spaces = std::min(text.find_first_not_of(' '), text.size());
  const auto& states = file.layout().structure.states;
  for (const auto& move : states[state].moves) {
    const spec::Table& table = file.spec().table(states[move.to].table);
    if (!file.is_fixed(table) || spaces == 0 || table.starts_with.empty() ||
        !text.substr(spaces).starts_with(table.starts_with))
      continue;
    return Diagnosis{
        .code = &codes::kOffByOne,
        .wording = {Message("the whole {} row starts {} late", table.name,
                            counted(spaces, "character")),
                    Message("spaces come before its marker, so the row is the likelier culprit")},
        .spec = table.place,
        .at = {0, spaces}};
  }
  return std::nullopt;
}

void describe_embedded(const RowView& row, const spec::Table& inner, const Locator& locator,
                       Finding& finding) {
  finding.spec = inner.place;
  if (inner.origin == spec::Origin::segment && row.file().is_fixed(row.table())) {
    locator.at_row(finding);
    finding.wording = cut_character("a column of " + inner.name);
    return;
  }
  if (inner.origin == spec::Origin::segment) {
    locator.at_bytes(finding, {row.row().size, row.row().size});
    finding.wording = {
        Message("the row ends in the middle of its last {}", inner.name),
        Message("if the sender leaves out empty fields at the end, set loose_padding = true")};
    return;
  }
  locator.at_column(finding, inner.host_column);
  const auto problem = JsonCell().read(row.own_field(inner.host_column).text);
  finding.wording = {Message("{} must be a JSON list of {} objects, but {}", finding.column,
                             inner.name, problem.value_or("an object has a key twice"))};
}

void describe_misplaced(const RowView& row, std::optional<TableId> table,
                        spec::Structure::StateId state, Finding& finding) {
  const File& file = row.file();
  const std::string expected = listed(tables_after(file, state), "or");
  finding.spec = file.layout().structure.place;
  if (table) {
    finding.table = file.spec().table(*table).name;
    finding.wording = {Message("expected {}, but this row is {}", expected, finding.table)};
    return;
  }
  finding.wording = {Message("the row belongs to no table; expected {}", expected)};
  if (state == spec::Structure::kStart) {
    finding.wording.help = Message("if it is a title, set skip_lines = {}", finding.line);
  }
}

Wording describe_truncation(const File& file, spec::Structure::StateId state, bool ends_mid_row) {
  Names missing;
  for (const TableId table : rows_to_end(file.layout().structure.states, state)) {
    missing.push_back(file.spec().table(table).name);
  }
  const Message help("it may have been cut off on the way; ask the sender for it again");
  if (missing.empty()) return {Message("the file ends in the middle of this row"), help};
  return {Message("the file ends {} this row, without its {}", ends_mid_row ? "in" : "after",
                  listed(missing, "and")),
          help};
}

}  // namespace flatproof::engine

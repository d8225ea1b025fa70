// Reads a delimited row again under another quote or escape.
#include <algorithm>

#include "checks/codes.hpp"
#include "engine/causes.hpp"
#include "engine/locate.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

/// Whether a line that a row swallowed could be a row of another of the layout's tables.
bool is_other_row(const RowView& row, std::string_view text, const read::PlainRow& line) {
  return std::ranges::any_of(row.file().spec().tables, [&](const spec::Table& table) {
    return &table != &row.table() && table.layout == row.file().layout_id &&
           table.origin == spec::Origin::file && text.starts_with(table.starts_with) &&
           line.fields.size() == row.file().width_of(table);
  });
}

/// The number of sound rows that the text is under `framing`; 0 if it is not all sound rows.
std::size_t rows_under(const spec::Framing& framing, const RowView& row, Trials& trials) {
  std::size_t rows = 0;
  bool sound = true;
  read::PlainRow line;
  for (std::string_view rest = row.typed().batch.text(row.row()); !rest.empty() && sound;
       rest.remove_prefix(line.extent)) {
    sound = read::read_plainly(rest, true, framing, line) && line.damage == read::Damage::none;
    if (rows++ > 0 && is_other_row(row, rest, line)) continue;
    // Most rows that hold a line end are sound, and this is as far as they get.
    sound &= line.fields.size() == row.file().width_of(row.table()) ||
             is_regrouped(row.file(), row.table());
    if (sound) trials.add(line.all_values());
  }
  if (!sound) {
    trials.forget();
    return 0;
  }
  return std::ranges::all_of(trials.run(row.table_id()), &Trials::Failing::empty) ? rows : 0;
}

Diagnosis misread_at(const RowView& row, std::size_t at, std::size_t rows, Wording wording) {
  return {.code = &codes::kEscapeMisread,
          .wording = std::move(wording),
          .spec = row.file().layout().place,
          .at = {at, at + 1},
          .swallows_rows = rows > 1};
}

/// The first place where `escape` stands before a separator, a quote or a line end.
std::size_t first_escape(std::string_view text, char escape, const spec::Framing& framing) {
  for (std::size_t at = 0; (at = text.find(escape, at)) != std::string_view::npos; ++at) {
    const std::string_view next = text.substr(at + 1);
    if (next.empty() || next[0] == framing.quote || next.starts_with(framing.separator) ||
        read::line_end_size(next, framing) > 0)
      return at;
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<Diagnosis> find_misread_escape(const RowView& row, Trials& trials) {
  const spec::Framing& framing = row.file().framing;
  const std::string_view text = row.typed().batch.text(row.row());
  const std::size_t at = first_escape(text, framing.escape.value_or('\\'), framing);
  const bool may_double = framing.escape && row.row().damage == read::Damage::text_after_quote;
  if (at == std::string_view::npos && !may_double) return std::nullopt;

  spec::Framing other = framing;
  other.escape = framing.escape ? std::nullopt : std::optional('\\');
  const std::size_t rows = rows_under(other, row, trials);
  // An escaped line end in a sound row is what the layout asks for, unless it joins whole rows.
  if (rows == 0 || (rows == 1 && row.sound())) return std::nullopt;
  if (!framing.escape) {
    return misread_at(row, at, rows,
                      {Message("this backslash is meant as an escape, but the layout has none"),
                       Message("escape = '\\' reads the row")});
  }
  const Message help("escape = \"\" reads the row");
  if (at == std::string_view::npos) {
    return misread_at(
        row, Locator(row, false).written().damage_at, rows,
        {Message("this quote is doubled, but the layout escapes quotes with {}", *framing.escape),
         help});
  }
  const std::string_view next = text.substr(at + 1);
  const char* swallowed = next.starts_with(framing.separator) ? "separator" : "line end";
  return misread_at(
      row, at, rows,
      {Message("this {} is data, but as an escape it swallows the {} after it", *framing.escape,
               !next.empty() && next[0] == framing.quote ? "quote" : swallowed),
       help});
}

std::optional<Diagnosis> find_misread_quote(const RowView& row, Trials& trials) {
  const spec::Framing& framing = row.file().framing;
  const std::string_view text = row.typed().batch.text(row.row());
  // With one column, any lines at all would pass for rows.
  if (!framing.quote || !text.contains(*framing.quote) || row.table().columns.size() < 2)
    return std::nullopt;
  thread_local spec::Framing other;
  other = framing;
  other.quote.reset();
  const std::size_t rows = rows_under(other, row, trials);
  if (rows == 0 || (rows == 1 && row.sound())) return std::nullopt;

  const Locator locator(row, false);
  const read::PlainRow& written = locator.written();
  const auto swallows = [&](const read::PlainRow::Field& field) {
    const std::string_view raw = text.substr(field.begin, field.end - field.begin);
    return raw.starts_with(*framing.quote) &&
           (rows > 1 ? read::count_line_ends(raw, framing) > 0 : raw.contains(framing.separator));
  };
  const auto field = std::ranges::find_if(written.fields, swallows);
  const Message help("quote = \"\" reads the row{}", rows > 1 ? "s" : "");
  if (field == written.fields.end()) {
    return misread_at(row, written.damage_at, rows,
                      {Message("this quote is data, but the layout takes it for quoting"), help});
  }
  return misread_at(row, field->begin, rows,
                    {Message("this quote is data, but it opens a field that swallows {}",
                             rows > 1 ? counted(rows - 1, "more row") : "a separator"),
                     help});
}

}  // namespace flatproof::engine

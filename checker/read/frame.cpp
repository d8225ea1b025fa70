#include "read/frame.hpp"

#include <algorithm>
#include <array>

#include "read/scan.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

using spec::Framing;

/// Adds the row at `batch.framed`. False if there is no whole row there.
bool add_plain_row(Batch& batch, const Framing& framing) {
  thread_local PlainRow plain;
  thread_local std::vector<std::string_view> fields;
  std::string_view rest = batch.text().substr(batch.framed);
  if (rest.empty() || !read_plainly(rest, batch.is_last, framing, plain)) return false;

  const std::uint32_t size = to_u32(plain.size);
  Row row{to_u32(kPadding + batch.framed),
          size,
          0,
          size,
          batch.lines,
          plain.damage,
          false,
          plain.lines > 1 && framing.continuation.empty()};
  if (framing.format == spec::Format::delimited) {
    fields.clear();
    for (std::size_t i = 0; i < plain.fields.size(); ++i) fields.push_back(plain.value(i));
    batch.rewrite(row, fields);
  }
  batch.rows.push_back(row);
  batch.framed += to_u32(plain.extent);
  batch.lines += plain.lines;
  return true;
}

std::optional<SkippedLine::Kind> reason_to_skip(std::string_view text, const Framing& framing) {
  if (text == "\x1A") return SkippedLine::Kind::ctrl_z;
  if (!framing.comment.empty() && text.starts_with(framing.comment))
    return SkippedLine::Kind::comment;
  if (framing.keeps_empty_rows) return std::nullopt;
  if (is_blank(text)) return SkippedLine::Kind::empty;
  thread_local PlainRow plain;
  const bool empty = framing.format == spec::Format::delimited &&
                     read_plainly(text, true, framing, plain) && is_empty(plain, text);
  return empty ? std::optional(SkippedLine::Kind::empty) : std::nullopt;
}

/// False for nearly every row that has something in it, at the cost of a field or two.
bool may_be_empty(const Batch& batch, const Row& row, const Framing& framing) {
  if (framing.format == spec::Format::fixed) return true;
  for (std::uint32_t i = 0; i < row.width; ++i) {
    if (!is_blank(batch.field(row, i))) return false;
  }
  return true;
}

void set_aside_skipped_lines(Batch& batch, const Framing& framing) {
  std::array<bool, 256> suspect{};
  for (std::size_t c = 0; c < suspect.size(); ++c)
    suspect[c] = may_start_space(static_cast<char>(c));
  for (const char c :
       {'\x1A', framing.separator[0], framing.comment[0], framing.quote.value_or(0)}) {
    suspect[to_byte(c)] = true;
  }
  const auto is_suspect = [&](const Row& row) {
    return suspect[to_byte(batch.buffer[row.begin])] || row.size == 0;
  };
  if (std::ranges::none_of(batch.rows, is_suspect)) return;
  std::erase_if(batch.rows, [&](const Row& row) {
    const char first = batch.buffer[row.begin];
    if (!is_suspect(row)) return false;
    if (first != '\x1A' && first != framing.comment[0] && !may_be_empty(batch, row, framing))
      return false;
    const auto kind = reason_to_skip(batch.text(row), framing);
    if (kind) batch.skipped.push_back({row.line, *kind});
    return kind.has_value();
  });
}

/// Lists where each unit of a fixed-width row starts. One that falls inside a character points at
/// a continuation byte, as it would if the row were UTF-8 measured in bytes.
void map_units(Batch& batch, Row& row, const Framing& framing) {
  row.mapped = true;
  row.first_bound = to_u32(batch.bounds.size());
  const std::uint32_t narrow = units_of("0", framing);
  std::uint32_t at = row.begin;
  for (std::string_view rest = batch.text(row); !rest.empty();) {
    const bool ascii = to_byte(rest[0]) < 0x80;
    const std::string_view character = ascii ? rest.substr(0, 1) : first_characters(rest, 1);
    batch.bounds.push_back(at);
    for (std::uint32_t more = ascii ? narrow : units_of(character, framing); more > 1; --more) {
      batch.bounds.push_back(at + (ascii ? 0 : 1));
    }
    at += to_u32(character.size());
    rest.remove_prefix(character.size());
  }
  row.width = to_u32(batch.bounds.size()) - row.first_bound;
  batch.bounds.push_back(at);
}

void read_characters(Batch& batch, const Framing& framing) {
  const std::string_view text = batch.text().substr(0, batch.framed);
  if (framing.format == spec::Format::fixed) {
    const bool narrow = units_of("0", framing) == 1;
    if (narrow && is_ascii(text)) return;
    for (Row& row : batch.rows) {
      if (!narrow || !is_ascii(batch.text(row))) map_units(batch, row, framing);
    }
  }
  if (is_utf8(text) && framing.line_end != spec::LineEnd::none) return;
  for (Row& row : batch.rows) {
    if (row.damage == Damage::none && !is_utf8(batch.text(row))) row.damage = Damage::encoding;
  }
}

void frame_with(Batch& batch, const Framing& framing, bool scanning) {
  batch.resize_text(batch.text_size);
  batch.rows.clear();
  batch.bounds.clear();
  batch.skipped.clear();
  batch.quote = framing.quote;
  batch.framed = 0;
  batch.lines = 0;
  do {
    if (scanning) scan_rows(batch, framing);
  } while (add_plain_row(batch, framing));
  set_aside_skipped_lines(batch, framing);
  read_characters(batch, framing);
  batch.owned = to_u32(batch.rows.size());
}

}  // namespace

void frame(Batch& batch, const Framing& framing) { frame_with(batch, framing, can_scan(framing)); }

void frame_plainly(Batch& batch, const Framing& framing) { frame_with(batch, framing, false); }

bool is_empty(const PlainRow& row, std::string_view text) {
  // A lone `""` is how a writer spells one empty value on purpose.
  if (row.fields.size() <= 1) return is_blank(text.substr(0, row.size));
  return row.damage == Damage::none && is_blank(row.values);
}

}  // namespace flatproof::read

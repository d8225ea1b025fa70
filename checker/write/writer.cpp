#include "write/writer.hpp"

#include <algorithm>

#include <absl/strings/str_split.h>

#include "read/batch.hpp"
#include "read/plain_reader.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::write {

using spec::ColumnId;
using spec::Padding;

namespace {

/// Whether the first of these columns overlaps a later one that is filled.
bool covers_filled(const spec::Table& table, const Row& row, std::span<const ColumnId> columns) {
  for (const ColumnId later : columns.subspan(1)) {
    if (table.columns[later].span.offset >= table.columns[columns[0]].span.end()) break;
    if (!row.fields[later].empty()) return true;
  }
  return false;
}

}  // namespace

Writer::Writer(const spec::Spec& spec, spec::LayoutId layout)
    : spec_(spec), layout_(spec.layouts[layout]), framing_(layout_.framing), marks_("\r\n") {
  line_end_ = framing_.line_end == spec::LineEnd::usual || framing_.may_have_line_ends
                  ? "\n"
                  : framing_.custom_line_end;
  marks_ += framing_.separator.substr(0, 1) + framing_.custom_line_end.substr(0, 1);
  for (const auto mark : {framing_.quote, framing_.escape}) {
    if (mark) marks_ += *mark;
  }
  for (const spec::Table& table : spec.tables) orders_.push_back(table.in_order_of_position());
}

void Writer::imitate(std::string line_end, std::vector<std::uint32_t> field_of) {
  line_end_ = std::move(line_end);
  field_of_ = std::move(field_of);
}

std::string Writer::preamble() const {
  std::string text;
  for (std::uint32_t i = 0; i < framing_.skip_lines; ++i)
    text += "Title" + (line_end_.empty() ? "\n" : line_end_);
  if (!framing_.header_row) return text;
  const auto& columns = spec_.table(layout_.data_table).columns;
  for (const spec::Column& column : columns) {
    if (&column != columns.data()) text += framing_.separator;
    append_field(column.heading, &column == columns.data(), text);
  }
  return text + framing_.row_end_mark + line_end_;
}

std::uint32_t Writer::units(std::string_view text) const {
  if (framing_.units == spec::Units::characters) return to_u32(count_characters(text));
  std::uint32_t count = 0;
  for (std::string_view character; !text.empty(); text.remove_prefix(character.size()))
    count += read::units_of(character = first_characters(text, 1), framing_);
  return count;
}

std::size_t Writer::byte_at(std::string_view line, std::uint32_t unit) const {
  std::size_t at = 0;
  for (std::uint32_t count = 0; count < unit && at < line.size();) {
    const std::string_view character = first_characters(line.substr(at), 1);
    count += read::units_of(character, framing_);
    at += character.size();
  }
  return at;
}

void Writer::append_padded(std::string_view text, const spec::Column& column,
                           std::string& out) const {
  std::uint32_t room = column.span.width - std::min(column.span.width, units(text));
  if (space_units_ > 1) room /= space_units_;
  const std::size_t start = out.size() + (column.padding == Padding::after ? 0 : room);
  out.append(room + text.size(), ' ');
  text.copy(&out[start], text.size());
}

void Writer::append_fixed(const Row& row, std::string& out) const {
  const spec::Table& table = spec_.table(row.table);
  const std::string& marker = table.starts_with;
  const std::uint32_t marker_units = units(marker);
  std::uint32_t at = 0;
  const auto fill_to = [&](std::uint32_t unit) {
    while (at < unit && at < marker_units) {
      const std::string_view character =
          first_characters(std::string_view(marker).substr(byte_at(marker, at)), 1);
      out += character;
      at += std::max(units(character), 1U);
    }
    if (at < unit) out.append((unit - at) / space_units_, ' ');
    at = std::max(at, unit);
  };
  auto segment = row.inner.begin();
  const auto add_segments_before = [&](std::uint32_t unit) {
    for (; segment != row.inner.end(); ++segment) {
      const spec::Table& inner = spec_.table(segment->table);
      if (inner.origin != spec::Origin::segment) continue;
      if (inner.segments.offset >= unit) return;
      fill_to(inner.segments.offset);
      append_fixed(*segment, out);
      at += inner.row_length;
    }
  };
  for (std::span<const ColumnId> rest = orders_[row.table]; !rest.empty(); rest = rest.subspan(1)) {
    const ColumnId id = rest[0];
    const spec::Column& column = table.columns[id];
    add_segments_before(column.span.offset);
    // Either way, it only gives another view of what is there.
    if (column.span.end() <= at || (row.fields[id].empty() && covers_filled(table, row, rest)))
      continue;
    fill_to(column.span.offset);
    const std::size_t start = out.size();
    append_padded(row.fields[id], column, out);
    if (at > column.span.offset)
      out.erase(start, byte_at(std::string_view(out).substr(start), at - column.span.offset));
    at = column.span.end();
  }
  add_segments_before(table.row_length);
  fill_to(table.row_length);
}

void Writer::append_field(std::string_view text, bool is_first, std::string& out) const {
  const bool has_mark = text.find_first_of(marks_) != std::string_view::npos;
  const bool would_be_lost =
      (framing_.trims && (text.starts_with(' ') || text.ends_with(' '))) ||
      (is_first && !framing_.comment.empty() && text.starts_with(framing_.comment));
  if (!has_mark && !would_be_lost) {
    out += text;
    return;
  }
  const std::optional<char> escape = framing_.escape ? framing_.escape : framing_.quote;
  if (framing_.quote) out += *framing_.quote;
  while (!text.empty()) {
    std::size_t special = text[0] == framing_.quote || text[0] == framing_.escape ? 1 : 0;
    if (!framing_.quote && special == 0) {
      special = text.starts_with(framing_.separator) ? framing_.separator.size()
                                                     : read::line_end_size(text, framing_);
    }
    if (special > 0 && escape) out += *escape;
    out += text.substr(0, std::max<std::size_t>(special, 1));
    text.remove_prefix(std::max<std::size_t>(special, 1));
  }
  if (framing_.quote) out += *framing_.quote;
}

void Writer::append_delimited(const Row& row, std::size_t row_start, std::size_t& count,
                              std::string& out) const {
  const auto add = [&](std::string_view text) {
    if (count++ > 0) out += framing_.separator;
    append_field(text, out.size() == row_start, out);
  };
  const spec::Table& table = spec_.table(row.table);
  if (table.columns.empty()) out += table.starts_with;
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    const std::uint32_t fields = table.field_counts.empty() ? 1 : field_count(spec_, row, id);
    if (fields == 1) add(row.fields[id]);
    if (fields <= 1) continue;
    Names parts = absl::StrSplit(row.fields[id], framing_.separator);
    parts.resize(fields);
    for (const std::string& part : parts) add(part);
  }
  for (const Row& inner : row.inner) {
    if (spec_.table(inner.table).origin == spec::Origin::segment)
      append_delimited(inner, row_start, count, out);
  }
}

void Writer::patch(const Row& row, ColumnId id, std::string& line) const {
  const spec::Table& table = spec_.table(row.table);
  std::string text;
  if (framing_.format == spec::Format::fixed) {
    const spec::Span span = table.columns[id].span;
    line.append(span.end() - std::min(span.end(), units(line)), ' ');
    append_padded(row.fields[id], table.columns[id], text);
    const std::size_t begin = byte_at(line, span.offset);
    line.replace(begin, byte_at(line, span.end()) - begin, text);
    return;
  }
  std::size_t index = 0;
  for (ColumnId before = 0; before < id; ++before) index += field_count(spec_, row, before);
  if (table.base == layout_.data_table && id < field_of_.size()) index = field_of_[id];
  read::PlainRow plain;
  if (!read::read_plainly(line, true, framing_, plain) || index >= plain.fields.size()) return;
  append_field(row.fields[id], index == 0, text);
  line.replace(plain.fields[index].begin, plain.fields[index].end - plain.fields[index].begin,
               text);
}

void Writer::append(const Row& row, std::string& out) const {
  if (row.written) {
    std::string line = *row.written;
    for (const ColumnId column : row.changed) patch(row, column, line);
    out += line;
  } else {
    append_fields(row, out);
  }
}

void Writer::append_fields(const Row& row, std::string& out) const {
  if (framing_.format == spec::Format::fixed) {
    append_fixed(row, out);
  } else {
    std::size_t count = 0;
    append_delimited(row, out.size(), count, out);
    out += framing_.row_end_mark;
  }
}

bool Writer::has_clashes(spec::TableId id) const {
  const spec::Table& table = spec_.table(id);
  if (table.origin == spec::Origin::json) return false;
  if (framing_.format == spec::Format::delimited) {
    return !framing_.quote && !table.is_embedded() && !table.is_regrouped() &&
           std::max(framing_.separator.size(), framing_.custom_line_end.size()) > 1;
  }
  const auto overlap = [&](ColumnId left, ColumnId right) {
    return table.columns[right].span.offset < table.columns[left].span.end();
  };
  return std::ranges::adjacent_find(orders_[id], overlap) != orders_[id].end();
}

std::optional<ColumnId> Writer::first_clash(const Row& row) const {
  std::string text;
  append_fields(row, text);
  const bool is_fixed = framing_.format == spec::Format::fixed;
  read::PlainRow plain;
  if (!is_fixed && !read::read_plainly(text + line_end_, true, framing_, plain))
    return std::nullopt;
  for (const ColumnId id : orders_[row.table]) {
    const spec::Span span = spec_.table(row.table).columns[id].span;
    const std::string_view field = is_fixed ? std::string_view(text)
                                                  .substr(0, byte_at(text, span.end()))
                                                  .substr(byte_at(text, span.offset))
                                            : (id < plain.fields.size() ? plain.value(id) : "");
    if (!is_blank(row.fields[id]) && trim(field) != trim(row.fields[id])) return id;
  }
  return std::nullopt;
}

std::string Writer::line(const Row& row) const {
  std::string text;
  append(row, text);
  return text;
}

Row Writer::read_as(const Row& row, spec::TableId table) const {
  Row other{.table = table, .fields = row.fields};
  other.fields.resize(spec_.table(table).columns.size());
  if (framing_.format == spec::Format::delimited) return other;
  const std::string text = line(row);
  for (ColumnId id = 0; id < other.fields.size(); ++id) {
    const spec::Column& column = spec_.table(table).columns[id];
    const std::size_t begin = byte_at(text, column.span.offset);
    const std::string_view rest = std::string_view(text).substr(begin);
    other.fields[id] =
        column.absent
            ? ""
            : read::unpadded(rest.substr(0, byte_at(rest, column.span.width)), column.padding);
  }
  return other;
}

void fill_json_cells(const spec::Spec& spec, Row& host) {
  const spec::Table* last = nullptr;
  for (const Row& inner : host.inner) {
    const spec::Table& table = spec.table(inner.table);
    if (table.origin != spec::Origin::json) continue;
    std::string& json = host.fields[table.host_column];
    if (std::exchange(last, &table) == &table) {
      json.back() = ',';
    } else {
      json = "[";
    }
    for (ColumnId id = 0; id < inner.fields.size(); ++id) {
      append_json(json += id == 0 ? '{' : ',', table.columns[id].heading);
      append_json(json += ':', inner.fields[id]);
    }
    json += "}]";
  }
}

}  // namespace flatproof::write

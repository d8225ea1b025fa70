#include "engine/locate.hpp"

#include <algorithm>

#include "checks/unique.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {

std::optional<Datum> record_name(const RowView& row) {
  const spec::Spec& spec = row.file().spec();
  if (!spec.record || row.role() == Role::control) return std::nullopt;
  const spec::Layout& layout = row.file().layout();
  if (spec.record->key.empty()) return Datum(std::to_string(row.records_so_far()), false);

  std::optional<RowView> keyed = row;
  if (!layout.keyed_table && row.role() == Role::child) {
    keyed = row.follow({spec.record->root, 0, spec::Reach::enclosing});
  }
  if (!keyed || (!keyed->sound() && layout.has_sensitive)) return std::nullopt;
  const Datum name = checks::key_datum(keyed->lenient(), keyed->table().base,
                                       layout.keyed_table ? layout.key : spec.record->key);
  return is_blank(name.text(Reveal::values)) ? std::nullopt : std::optional(name);
}

Locator::Locator(const RowView& row, bool with_excerpt)
    : row_(row),
      outer_(row.outermost()),
      text_(outer_.typed().batch.text(outer_.row())),
      with_excerpt_(with_excerpt) {}

const read::PlainRow& Locator::written() const {
  thread_local read::PlainRow plain;
  if (written_ == nullptr && read::read_plainly(text_, true, row_.file().framing, plain))
    written_ = &plain;
  return plain;
}

ByteRange Locator::bytes_of(spec::Span span) const {
  const std::string_view slice = outer_.typed().batch.slice(outer_.row(), span);
  const auto begin = static_cast<std::size_t>(slice.data() - text_.data());
  return {begin, begin + slice.size()};
}

ByteRange Locator::bytes_of(FieldRun run) const {
  const read::Batch& batch = outer_.typed().batch;
  const read::Row& row = outer_.row();
  if (run.count == 1 && run.first < row.width && batch.is_as_written(row)) {
    const std::uint32_t* bound = &batch.bounds[row.first_bound + run.first];
    return {bound[0] + 1 - row.begin, bound[1] - row.begin};
  }
  const auto& fields = written().fields;
  if (run.first >= fields.size()) return {text_.size(), text_.size()};
  const std::size_t end = std::min<std::size_t>(run.first + run.count, fields.size());
  return {fields[run.first].begin, run.count == 0 ? fields[run.first].begin : fields[end - 1].end};
}

ByteRange Locator::bytes_of_column(ColumnId id) const {
  const spec::Table& table = outer_.table();
  if (row_.file().is_fixed(table)) return bytes_of(table.columns[id].span);
  if (is_regrouped(row_.file(), table))
    return bytes_of(deal_fields(table, written().all_values(), 0)[id]);
  return bytes_of(FieldRun{row_.file().field_index(table, id), 1});
}

ByteRange Locator::bytes_in_segment(ColumnId id) const {
  const std::uint32_t start = row_.typed().host_starts[row_.index()];
  const spec::Span span = row_.table().columns[id].span;
  if (row_.file().is_fixed(outer_.table()))
    return bytes_of(spec::Span{start + span.offset, span.width});
  const auto fields = written().all_values();
  return bytes_of(deal_fields(row_.table(), fields,
                              end_of(deal_fields(outer_.table(), fields, 0)) + start)[id]);
}

std::vector<ByteRange> Locator::secret_ranges() const {
  if (!row_.file().layout().has_sensitive) return {};
  if (!outer_.has_table() || !outer_.sound()) return {{0, text_.size()}};

  // What the layout does not describe might be anything, so only its plain columns are shown.
  const spec::Table& table = outer_.table();
  std::vector<ByteRange> open{{0, table.starts_with.size()}};
  std::vector<ByteRange> secret;
  for (ColumnId id = 0; id < table.columns.size(); ++id) {
    if (!table.columns[id].absent)
      (table.columns[id].sensitive ? secret : open).push_back(bytes_of_column(id));
  }
  for (ColumnId id = 0;
       row_.table().origin == spec::Origin::segment && id < row_.table().columns.size(); ++id) {
    (row_.table().columns[id].sensitive ? secret : open).push_back(bytes_in_segment(id));
  }
  if (const std::size_t size = row_.file().framing.continuation.size(); size > 0) {
    for (const auto& field : written().fields) {
      if (field.continues && field.begin >= size) open.push_back({field.begin - size, field.begin});
    }
  }
  std::ranges::sort(open, {}, &ByteRange::begin);
  std::size_t reached = 0;
  for (const ByteRange& range : open) {
    if (range.begin > reached) secret.push_back({reached, range.begin});
    reached = std::max(reached, range.end);
  }
  secret.push_back({reached, text_.size()});
  std::ranges::sort(secret, {}, &ByteRange::begin);
  return secret;
}

Datum Locator::masked(ByteRange range) const {
  Datum datum;
  const auto append = [&](std::size_t end, bool sensitive) {
    end = std::clamp(end, range.begin, range.end);
    datum += Datum(text_.substr(range.begin, end - range.begin), sensitive);
    range.begin = end;
  };
  for (const ByteRange& secret : secret_ranges()) {
    append(secret.begin, false);
    append(secret.end, true);
  }
  append(range.end, false);
  return datum;
}

void Locator::at_bytes(Finding& finding, ByteRange range) const {
  const spec::Framing& framing = row_.file().framing;
  finding.file = row_.file().name;
  finding.line = outer_.typed().batch.line(outer_.row());
  if (row_.has_table()) {
    finding.table = row_.table().name;
    finding.row = row_.row_in_table();
    finding.record = record_name(outer_);
  }

  // A quoted field can hold line ends, so the line is the one on which the range starts.
  ByteRange line{0, text_.size()};
  if (framing.format == spec::Format::delimited && framing.line_end == spec::LineEnd::usual) {
    line.begin = text_.substr(0, range.begin).find_last_of("\r\n") + 1;
    line.end = with_excerpt_ ? std::min(text_.find_first_of("\r\n", range.begin), text_.size()) : 0;
    finding.line += read::count_line_ends(text_.substr(0, line.begin), framing);
  }
  const read::Row& row = outer_.row();
  if (row.mapped) {
    const auto starts = std::span(outer_.typed().batch.bounds).subspan(row.first_bound, row.width);
    finding.position =
        1 + (std::ranges::lower_bound(starts, row.begin + range.begin) - starts.begin());
  } else {
    finding.position = 1 + count_characters(text_.substr(line.begin, range.begin - line.begin));
  }
  if (!with_excerpt_) return;
  range.end = std::clamp(range.end, range.begin, line.end);
  finding.excerpt = {masked({line.begin, range.begin}), masked(range),
                     masked({range.end, line.end}), columns_near(range, line)};
}

std::vector<Excerpt::Column> Locator::columns_near(ByteRange mark, ByteRange line) const {
  constexpr std::ptrdiff_t kReach = 24;
  if (!outer_.has_table()) return {};
  const spec::Table& table = outer_.table();
  std::vector<std::pair<ByteRange, ColumnId>> all;
  for (const ColumnId id : table.in_order_of_position()) {
    const ByteRange bytes = bytes_of_column(id);
    if (bytes.begin >= line.begin && bytes.begin <= line.end) all.emplace_back(bytes, id);
    // Dealing the fields out again for each of very many columns would take too long.
    if (table.is_regrouped() && std::ssize(all) > 4 * kReach) break;
  }
  std::ranges::stable_sort(all, {}, [](const auto& each) { return each.first.begin; });

  const auto marked = std::ranges::partition_point(
      all, [&](const auto& each) { return each.first.end < mark.begin; });
  const auto characters_to = [&](std::size_t byte) {
    return count_characters(text_.substr(line.begin, std::min(byte, line.end) - line.begin));
  };
  std::vector<Excerpt::Column> near;
  for (auto each = marked - std::min(kReach, marked - all.begin());
       each != all.end() && each - marked < kReach; ++each) {
    const std::size_t begin = characters_to(each->first.begin);
    if (near.empty() || begin >= near.back().end)
      near.push_back({table.columns[each->second].name, begin, characters_to(each->first.end)});
  }
  return near;
}

void Locator::at_row(Finding& finding) const {
  ByteRange range{0, text_.size()};
  if (row_.typed().host != nullptr) {
    const spec::Table& table = row_.table();
    range = table.origin == spec::Origin::json
                ? bytes_of_column(table.host_column)
                : ByteRange{bytes_in_segment(0).begin,
                            bytes_in_segment(to_u32(table.columns.size() - 1)).end};
  }
  at_bytes(finding, range);
}

void Locator::at_column(Finding& finding, ColumnId column) const {
  const spec::Table& table = row_.table();
  // A derived column is shown at the field that it comes from.
  ColumnId shown = column;
  if (spec::is_derived(column)) {
    const auto& fields = row_.file().spec().derivation_of(row_.table_id(), column).fields;
    shown = fields.empty() ? kNone : fields[0];
  }
  if (table.origin == spec::Origin::json || shown == kNone) {
    at_row(finding);
  } else {
    at_bytes(finding, table.origin == spec::Origin::segment ? bytes_in_segment(shown)
                                                            : bytes_of_column(shown));
    if (row_.file().is_fixed(table)) finding.position = table.columns[shown].span.offset + 1;
  }
  const spec::Field field = row_.own_field(column);
  finding.column = field.column->name;
  if (field.readable) finding.value = field.datum();
}

void name_json_item(const RowView& row, Message& message) {
  if (row.table().origin != spec::Origin::json) return;
  const spec::Column& cell = row.outermost().table().columns[row.table().host_column];
  message = Message("in item {} of {}, {}", row.sequence(), cell.name, message);
}

}  // namespace flatproof::engine

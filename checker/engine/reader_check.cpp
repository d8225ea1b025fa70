#include "engine/reader_check.hpp"

#include <algorithm>

#include "engine/locate.hpp"
#include "engine/stray_secret.hpp"
#include "orchestrate/misread.hpp"
#include "value/text.hpp"

namespace flatproof::engine {
namespace {

using orchestrate::Access;
using orchestrate::Lines;
using orchestrate::Reading;

orchestrate::Sighting sighting_of(const RowView& row) {
  const File& file = row.file();
  const orchestrate::Reader& reader = *file.plan.reader;
  const read::Batch& batch = row.typed().batch;
  bool has_empty_field = false;
  for (std::uint32_t i = 0; !file.is_fixed(row.table()) && i < row.row().width; ++i)
    has_empty_field |= batch.field(row.row(), i).empty();
  return {file.spec(),
          row.table_id(),
          {reader.format, reader.framing, file.reader_names, batch.text(row.row())},
          has_empty_field};
}

/// Whether the reading takes the field's own text from a row with nothing odd in it. Most do, and
/// need not be run on such rows.
bool is_plainly_right(const File& file, const spec::Table& table, const Reading& reading) {
  const Access& access = reading.access;
  const orchestrate::Reader& reader = *file.plan.reader;
  if (access.gives_number || access.gives_truth || access.does_more) return false;
  if (file.is_fixed(table)) {
    const spec::Span span = table.columns[reading.column].span;
    return access.way == Access::Way::slice && access.trims && access.span.offset == span.offset &&
           access.span.width == span.width;
  }
  const Names& names = file.reader_names;
  const std::uint32_t index = file.field_index(table, reading.column);
  return reader.framing.separator == file.framing.separator && !file.framing.trims &&
         !table.is_regrouped() && !file.framing.loose_padding &&
         file.framing.row_end_mark.empty() &&
         (access.way == Access::Way::index
              ? access.index == index
              : access.way == Access::Way::name &&
                    std::ranges::find(names, access.text) - names.begin() == index &&
                    index < names.size());
}

bool is_ordinary(const RowView& row) {
  const File& file = row.file();
  const std::string_view text = row.typed().batch.text(row.row());
  if (!file.is_fixed(row.table())) return !has_disputed_mark(*file.plan.reader, file.framing, text);
  return !row.row().mapped && row.row().width == row.table().row_length;
}

}  // namespace

void find_misreads(Work& work) {
  const File& file = work.file();
  const orchestrate::Reader& reader = *file.plan.reader;
  for (TableId id = 0; id < reader.readings.size(); ++id) {
    const spec::Table& table = file.spec().table(id);
    const std::vector<Reading>& readings = reader.readings[id];
    std::vector<std::uint32_t> comparable;
    std::vector<std::uint32_t> doubtful;
    for (std::uint32_t i = 0; i < readings.size() && !work.columns[id].all().empty(); ++i) {
      if (!readings[i].can_be_compared()) continue;
      comparable.push_back(i);
      if (!is_plainly_right(file, table, readings[i])) doubtful.push_back(i);
    }
    for (const std::uint32_t index :
         comparable.empty() ? std::span<const std::uint32_t>() : work.columns[id].all()) {
      const RowView row(work.typed, index);
      const std::vector<std::uint32_t>& to_run = is_ordinary(row) ? doubtful : comparable;
      if (to_run.empty()) continue;
      const orchestrate::Sighting sighting = sighting_of(row);
      for (const std::uint32_t i : to_run) {
        const auto misread =
            compare(reader, readings[i], sighting, row.own_field(readings[i].column));
        if (!misread) continue;
        work.faults.push_back({index, Fault::Kind::misread, i, work.misreads.size()});
        work.misreads.push_back(*misread);
      }
    }
  }
}

void report_misread(const Work& work, const Fault& fault, Recorder& recorder,
                    Recorder::RecordId record) {
  const RowView row(work.typed, fault.row);
  const orchestrate::Reader& reader = *row.file().plan.reader;
  const Reading& reading = reader.readings[row.table_id()][fault.subject];
  const auto [code, severity] = work.misreads[fault.detail];
  const std::uint32_t topic = 1U << 31U | row.table_id() << 16U | reading.column;
  recorder.report(*code, severity, topic, record, [&](Finding& finding) {
    Locator(row, recorder.wants_excerpts()).at_column(finding, reading.column);
    finding.spec = reading.step.place;
    finding.rule = "reader";
    static_cast<void>(compare(reader, reading, sighting_of(row), row.own_field(reading.column),
                              &finding.wording));
    recorder.hide_values(may_hold_stray_secret(work, fault.row));
  });
}

WholeFileCheck::WholeFileCheck(const File& file) : file_(file) {
  std::string_view preamble = file.preamble;
  if (preamble.ends_with('\n')) preamble.remove_suffix(1);
  if (preamble.ends_with('\r')) preamble.remove_suffix(1);
  if (preamble.size() < file.preamble.size()) sketch_.add(Lines::Kind::heading, preamble);
}

void WholeFileCheck::add(const Work& work) {
  const read::Batch& batch = work.typed.batch;
  auto skipped = batch.skipped.begin();
  const auto add_skipped_before = [&](std::uint32_t line) {
    for (; skipped != batch.skipped.end() && skipped->line < line; ++skipped)
      sketch_.add(Lines::Kind::heading, skipped->kind == read::SkippedLine::Kind::empty
                                            ? ""
                                            : file_.framing.comment + " ");
  };
  for (std::uint32_t index = 0; index < work.size(); ++index) {
    const RowView row(work.typed, index);
    add_skipped_before(row.row().line);
    const bool is_data = row.role() != Role::control;
    const std::string_view text = batch.text(row.row());
    sketch_.add(is_data ? Lines::Kind::data : Lines::Kind::control, text,
                row.has_table() ? row.table_id() : 0,
                is_data && file_.plan.reader->filters_out(text));
  }
  add_skipped_before(kNone);
}

void WholeFileCheck::report(Recorder& recorder) const {
  for (const orchestrate::FileMisread& found :
       compare_whole(file_.spec(), *file_.plan.reader, sketch_)) {
    recorder.report(*found.misread.code, found.misread.severity, kNone - found.place.line - 1,
                    std::nullopt, [&](Finding& finding) {
                      finding.file = file_.name;
                      finding.line = found.line;
                      finding.wording = found.wording;
                      finding.spec = found.place;
                      finding.rule = "reader";
                    });
  }
}

}  // namespace flatproof::engine

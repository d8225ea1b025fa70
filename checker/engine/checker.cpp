#include "engine/checker.hpp"

#include <algorithm>

#include "engine/causes.hpp"
#include "engine/inspect.hpp"
#include "engine/merge.hpp"
#include "engine/pipeline.hpp"
#include "engine/shape.hpp"
#include "read/frame.hpp"

namespace flatproof::engine {
namespace {

read::ExpectedStart expected_start(const spec::Spec& spec, spec::LayoutId id) {
  const spec::Layout& layout = spec.layouts[id];
  read::ExpectedStart expected{.headings = {}, .widths = {}, .has_sensitive = layout.has_sensitive};
  for (const spec::Column& column : spec.table(layout.data_table).columns)
    expected.headings.push_back(column.heading);
  for (const spec::Table& table : spec.tables) {
    if (table.layout == id && table.origin == spec::Origin::file)
      expected.widths.push_back(table.columns.size());
  }
  const auto varies = [&](const spec::Table& table) {
    return table.layout == id && (table.columns.empty() || table.is_regrouped());
  };
  if (layout.framing.loose_padding || std::ranges::any_of(spec.tables, varies))
    expected.widths.clear();
  return expected;
}

/// A last row with no line end is cut off if it is short, or if rows are missing after it.
bool ends_mid_row(const Work& work, const Typer& typer) {
  const read::Batch& batch = work.typed.batch;
  if (!batch.is_last || work.size() == 0) return false;
  const File& file = work.file();
  const RowView last(work.typed, work.size() - 1);
  const read::Row& row = last.row();
  const bool has_line_end = row.begin + row.size < kPadding + batch.text_size;
  if (has_line_end || !last.has_table() || row.damage == read::Damage::unclosed_quote) return false;

  const Survey::Table& surveyed = file.surveyed(last.table_id());
  const bool is_like_the_rest =
      surveyed.shift || surveyed.in_doubt || surveyed.wrong_width == row.width ||
      (file.survey.trims_rows && is_trimmed(file, batch, row, last.table()));
  const bool is_short = row.width < file.width_of(last.table());
  if (!typer.may_end()) return is_short || !file.is_fixed(last.table());
  return is_short && !is_like_the_rest && row.damage == read::Damage::none &&
         !has_width_of(file, row, last.table());
}

void format_rows(Work& work, const RowWriter& writer) {
  std::vector<std::string_view> fields;
  const auto format = [&](const RowView& row, std::uint64_t line) {
    fields.clear();
    for (ColumnId id = 0; id < row.table().columns.size(); ++id)
      fields.push_back(row.own_field(id).text);
    writer.format(row.table_id(), line, fields, work.output);
  };
  work.output.clear();
  std::vector<std::uint32_t> next_inner(work.embedded.size());
  for (std::uint32_t index = 0; index < work.size(); ++index) {
    const RowView row(work.typed, index);
    if (!row.sound()) continue;
    const std::uint64_t line = work.typed.batch.line(row.row());
    format(row, line);
    for (TableId id = 0; id < next_inner.size(); ++id) {
      if (!work.embedded[id]) continue;
      const TypedBatch& inner = work.embedded[id]->typed;
      for (auto& at = next_inner[id]; at < inner.batch.owned && inner.host_rows[at] == index; ++at)
        format({inner, at}, line);
    }
  }
}

}  // namespace

class Checker::Engine {
 public:
  Engine(const plan::Plan& plan, FindingSink& sink, Options options)
      : plan_(plan),
        options_(std::move(options)),
        recorder_(plan, sink),
        pipeline_(options_.threads) {}

  Verdicts check(std::span<Input> load) {
    Records records(plan_, recorder_);
    Outcome main;
    bool complete = true;
    for (spec::LayoutId id = 0; id < load.size(); ++id) {
      // Without their parents, child rows would all seem lost.
      const Outcome outcome = check_file(load[id], id, records, id == 0 || main.complete);
      if (id == 0) main = outcome;
      complete &= outcome.complete;
    }
    records.finish(load[0].name, complete);
    return recorder_.count_records(main.records.value_or(records.size()));
  }

  [[nodiscard]] Summary summary() const { return recorder_.summary(); }

 private:
  struct Outcome {
    bool complete = false;
    std::optional<std::uint64_t> records = 0;  // nothing where their keys count them
  };

  Outcome check_file(Input& input, spec::LayoutId id, Records& records, bool worth_checking) {
    read::Document document(std::move(input.source), input.name, plan_.spec.layouts[id].framing);
    File file{plan_, id, input.name, document.framing(), {}, {}};
    Merger merger(file, records, recorder_);
    if (const auto& problem = document.wrong_encoding()) {
      merger.report(*problem);
      recorder_.count_file(0, 0);
      return {};
    }
    if (file.framing.format == spec::Format::delimited)
      file.header = read_header(document, expected_start(plan_.spec, id));
    for (const read::Problem& problem : file.header.problems) merger.report(problem);
    if (!file.header.usable || !worth_checking)
      return {false, run(document, file, nullptr, nullptr)};

    file.survey = survey(file, document.text());
    file.preamble = document.preamble();
    if (plan_.reader && id == 0) file.reader_names = plan_.reader->names(plan_.spec, file.header);
    Typer typer(file);
    if (options_.observer != nullptr) options_.observer->begin_file(file);
    run(document, file, &typer, &merger);
    if (options_.observer != nullptr) options_.observer->end_file();
    const bool complete = merger.finish(typer);
    return {complete, file.layout().keyed_table ? std::nullopt : std::optional(typer.records())};
  }

  /// Returns the number of rows. With no typer and no merger, it only counts them.
  std::uint64_t run(read::Document& document, const File& file, Typer* typer, Merger* merger) {
    const bool looks_ahead = needs_look_ahead(file.layout().structure);
    read::Chunker chunker(document.text(), file.framing, looks_ahead, options_.chunk_size);
    read::Stitcher stitcher(file.name, file.framing, looks_ahead, document.line());
    const std::optional<std::uint64_t> size = document.raw().size();
    std::uint64_t rows = 0;
    std::uint64_t skipped = document.line() - 1;
    pipeline_.run({
        .read =
            [&](Work& work) {
              chunker.next(work.typed.batch);
              work.bytes_read = document.raw().bytes_fetched();
              return !chunker.done();
            },
        .frame = [&](Work& work) { frame(work.typed.batch, file.framing); },
        .type =
            [&](Work& work) {
              stitcher.join(work.typed.batch);
              if (typer == nullptr) return;
              typer->run(work);
              work.ends_mid_row = ends_mid_row(work, *typer);
            },
        .check =
            [&](Work& work) {
              if (typer == nullptr) return;
              inspect(work);
              if (options_.rows != nullptr) format_rows(work, *options_.rows);
            },
        .merge =
            [&](Work& work) {
              rows += work.size();
              skipped += work.typed.batch.skipped.size();
              if (options_.progress) options_.progress(file.name, work.bytes_read, size);
              if (merger == nullptr) return;
              merger->merge(work);
              if (options_.observer != nullptr) merger->show_rows(work, *options_.observer);
              if (options_.rows != nullptr) options_.rows->write(work.output);
            },
    });
    recorder_.count_file(rows, skipped);
    return rows;
  }

  const plan::Plan& plan_;
  Options options_;
  Recorder recorder_;
  Pipeline pipeline_;
};

Checker::Checker(const plan::Plan& plan, FindingSink& sink, Options options)
    : engine_(std::make_unique<Engine>(plan, sink, std::move(options))) {}

Checker::~Checker() = default;

Verdicts Checker::check(std::span<Input> load) { return engine_->check(load); }

Summary Checker::summary() const { return engine_->summary(); }

}  // namespace flatproof::engine

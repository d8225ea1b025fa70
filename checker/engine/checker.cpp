#include "engine/checker.hpp"

#include <algorithm>

#include "checks/codes.hpp"
#include "engine/causes.hpp"
#include "engine/inspect.hpp"
#include "engine/merge.hpp"
#include "engine/pipeline.hpp"
#include "engine/shape.hpp"
#include "plan/excess.hpp"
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

void type_rows(Work& work, Typer& typer) {
  typer.run(work);
  work.ends_mid_row = ends_mid_row(work, typer);
}

/// A small file is its own sample, and a sound one needs no second look.
void survey_and_find_symptoms(Work& work, File& file, std::optional<Typer>& typer) {
  const bool may_be_cut = std::exchange(work.ends_mid_row, false);
  find_symptoms(work);
  file.survey = survey(work);
  if (work.faults.empty() && !may_be_cut) return;
  frame(work.typed.batch, file.framing);
  type_rows(work, typer.emplace(file));
  find_symptoms(work);
}

}  // namespace

class Checker::Engine {
 public:
  Engine(const plan::Plan& plan, FindingSink& sink, Options options)
      : plan_(plan),
        options_(std::move(options)),
        recorder_(plan, sink),
        pipeline_(options_.threads) {
    if (options_.rows != nullptr) options_.observer = options_.rows;
  }

  Verdicts check(std::span<Input> load) {
    for (const plan::Excess& excess : std::exchange(excesses_, {})) warn(excess, excess.place.file);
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

  void warn(const plan::Excess& excess, const std::string& file) {
    recorder_.report(codes::kOrchestrateLimit, Severity::warning, excess.place.line, std::nullopt,
                     [&](Finding& finding) {
                       finding.file = file;
                       finding.line = excess.place.line;
                       finding.spec = excess.place;
                       finding.rule = "reader";
                       finding.wording = {Message("{}", excess.message),
                                          Message("{}", excess.help)};
                     });
  }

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
    std::optional<Typer> typer;
    if (!file.header.usable || !worth_checking) return {false, run(document, file, typer, nullptr)};

    if (document.text().peek(kSampleSize).size() >= std::min(kSampleSize, options_.chunk_size))
      file.survey = survey(file, document.text());
    file.preamble = document.preamble();
    if (plan_.reader && id == 0) file.reader_names = plan_.reader->names(plan_.spec, file.header);
    typer.emplace(file);
    if (options_.observer != nullptr) options_.observer->begin_file(file);
    run(document, file, typer, &merger);
    if (options_.observer != nullptr) options_.observer->end_file();
    const bool complete = merger.finish(*typer);
    if (const auto excess = plan::excess_of_file(document.raw().bytes_fetched()))
      warn(*excess, file.name);
    return {complete, file.layout().keyed_table ? std::nullopt : std::optional(typer->records())};
  }

  /// Returns the number of rows. With no typer and no merger, it only counts them.
  std::uint64_t run(read::Document& document, File& file, std::optional<Typer>& typer,
                    Merger* merger) {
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
              if (typer) type_rows(work, *typer);
            },
        .check =
            [&](Work& work) {
              if (!typer) return;
              if (file.survey.tables.empty()) {
                survey_and_find_symptoms(work, file, typer);
              } else {
                find_symptoms(work);
              }
              inspect(work);
              if (options_.rows == nullptr) return;
              work.output.clear();
              options_.rows->format(work);
              work.sort_faults();
            },
        .merge =
            [&](Work& work) {
              rows += work.size();
              skipped += work.typed.batch.skipped.size();
              if (options_.progress) options_.progress(file.name, work.bytes_read, size);
              if (merger == nullptr) return show_unread(file, work.typed.batch);
              merger->merge(work);
              if (options_.observer != nullptr) merger->show_rows(work, *options_.observer);
            },
    });
    recorder_.count_file(rows, skipped);
    return rows;
  }

  void show_unread(const File& file, const read::Batch& batch) const {
    for (std::uint32_t row = 0; row < batch.owned && options_.observer != nullptr; ++row)
      options_.observer->unread_row(file, batch.line(batch.rows[row]));
  }

  const plan::Plan& plan_;
  Options options_;
  Recorder recorder_;
  Pipeline pipeline_;
  std::vector<plan::Excess> excesses_ = plan::excesses_of_maps(plan_.spec);  // yet to be reported
};

Checker::Checker(const plan::Plan& plan, FindingSink& sink, Options options)
    : engine_(std::make_unique<Engine>(plan, sink, std::move(options))) {}

Checker::~Checker() = default;

Verdicts Checker::check(std::span<Input> load) { return engine_->check(load); }

Summary Checker::summary() const { return engine_->summary(); }

}  // namespace flatproof::engine

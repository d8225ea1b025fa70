#include "compose/read_back.hpp"

#include "checks/codes.hpp"

namespace flatproof::compose {
namespace {

void count_late_errors(std::uint64_t count, Summary& summary) {
  if (count == 0) return;
  summary.errors += count;
  summary.by_code[codes::kBuild.name] += count;
  summary.waiting = summary.records;
  summary.skipped_records = 0;
}

class Relay : public FindingSink {
 public:
  Relay(const Transcriber& transcriber, FindingSink& sink, std::size_t first_kind)
      : transcriber_(transcriber), sink_(sink), first_kind_(first_kind) {}

  bool add(const Finding& found) override {
    if (found.severity != Severity::error) return false;
    const Transcriber::Origin origin = transcriber_.origin_of(found.line);
    Finding finding = found;
    finding.code = codes::kBuild.name;
    finding.kind += first_kind_;
    finding.wording.message = Message("as it would be written, {}", found.wording.message);
    if (found.rule.ends_with(".equals") && found.value && found.value->text(Reveal::values).empty())
      finding.wording.help = Message("that figure does not fit its column");
    finding.excerpt.reset();
    finding.position = 0;
    if (origin.line > 0) {
      finding.file = origin.file;
      finding.line = origin.line;
    }
    return sink_.add(finding);
  }

 private:
  const Transcriber& transcriber_;
  FindingSink& sink_;
  std::size_t first_kind_;
};

/// A row can pass for a comment, an empty line or a row of another table, and so be lost unseen.
class Census : public engine::Observer {
 public:
  explicit Census(std::size_t tables) : rows(tables) {}

  std::vector<std::uint64_t> rows;  // by table, with its variants
  std::uint64_t first_skipped_line = 0;

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> /*record*/) override {
    const engine::RowView view(work.typed, index);
    const read::Batch& batch = work.typed.batch;
    if (view.has_table()) ++rows[view.table().base];
    if (first_skipped_line == 0 && !batch.skipped.empty())
      first_skipped_line = batch.first_line + batch.skipped[0].line;
  }
};

std::optional<Finding> find_lost_rows(const spec::Spec& spec, const Transcriber& transcriber,
                                      const Census& census) {
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (census.rows[id] >= transcriber.rows_written()[id]) continue;
    const Transcriber::Origin origin = transcriber.origin_of(census.first_skipped_line);
    Finding finding;
    finding.code = codes::kBuild.name;
    finding.wording = {Message("{} of `{}` would not be read back as such",
                               counted(transcriber.rows_written()[id] - census.rows[id], "row"),
                               spec.table(id).name),
                       Message("a row that is empty, or that starts as a comment or another table "
                               "does, is taken for that")};
    finding.file = origin.line > 0 ? std::string(origin.file) : spec.table(id).place.file;
    finding.line = origin.line > 0 ? origin.line : spec.table(id).place.line;
    finding.spec = spec.table(id).place;
    return finding;
  }
  return std::nullopt;
}

}  // namespace

void check_written(const plan::Plan& target, const Transcriber& transcriber, engine::Input written,
                   unsigned threads, FindingSink& sink, Summary& summary) {
  Relay relay(transcriber, sink, summary.by_kind.size());
  Census census(target.tables.size());
  engine::Checker checker(target, relay, {.threads = threads, .observer = &census});
  checker.check({&written, 1});
  const Summary found = checker.summary();
  summary.by_kind.insert(summary.by_kind.end(), found.by_kind.begin(), found.by_kind.end());
  count_late_errors(found.errors, summary);
  if (auto lost =
          found.errors == 0 ? find_lost_rows(target.spec, transcriber, census) : std::nullopt)
    add_late_error(std::move(*lost), sink, summary);
}

void add_late_error(Finding finding, FindingSink& sink, Summary& summary) {
  finding.kind = summary.by_kind.size();
  summary.by_kind.push_back(1);
  count_late_errors(1, summary);
  sink.add(finding);
}

}  // namespace flatproof::compose

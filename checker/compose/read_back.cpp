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

}  // namespace

void check_written(const plan::Plan& target, const Transcriber& transcriber, engine::Input written,
                   unsigned threads, FindingSink& sink, Summary& summary) {
  Relay relay(transcriber, sink, summary.by_kind.size());
  engine::Checker checker(target, relay, {.threads = threads});
  checker.check({&written, 1});
  const Summary found = checker.summary();
  summary.by_kind.insert(summary.by_kind.end(), found.by_kind.begin(), found.by_kind.end());
  count_late_errors(found.errors, summary);
}

void add_late_error(Finding finding, FindingSink& sink, Summary& summary) {
  finding.kind = summary.by_kind.size();
  summary.by_kind.push_back(1);
  count_late_errors(1, summary);
  sink.add(finding);
}

}  // namespace flatproof::compose

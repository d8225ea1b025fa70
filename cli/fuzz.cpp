#include "fuzz/fuzz.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "analyze/remarks.hpp"
#include "checks/codes.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "cli/process.hpp"
#include "engine/load.hpp"
#include "fuzz/fixture.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

namespace fs = std::filesystem;
using fuzz::Answer;

/// Each run checks the whole sample again, and the first records show what the rest would.
constexpr std::uint64_t kMostRecordsOfASample = 60;

/// Runs `--reader-command` on a file in a private folder, which goes with this.
class ReaderProgram {
 public:
  explicit ReaderProgram(const FuzzOptions& options)
      : words_(words_of(options.command)), seconds_(options.seconds) {
    if (std::ranges::none_of(words_,
                             [](auto& word) { return word.find("{}") != std::string::npos; }))
      throw Error("--reader-command needs {} where the file's path goes",
                  "as in --reader-command 'python3 read.py {}'");
    folder_ = fs::temp_directory_path() / "flatproof-XXXXXX";
    if (mkdtemp(folder_.data()) == nullptr)
      throw Error(fmt::format("cannot make {}: {}", folder_, std::strerror(errno)));
    for (std::string& word : words_) absl::StrReplaceAll({{"{}", folder_ + "/input"}}, &word);
  }
  ~ReaderProgram() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  ReaderProgram(const ReaderProgram&) = delete;
  ReaderProgram& operator=(const ReaderProgram&) = delete;

  Answer operator()(const std::string& bytes) const {
    constexpr std::size_t kMostOutput = 16U << 20U;
    write_file(folder_ + "/input", bytes);
    Finished done = run_program(
        words_, {}, std::chrono::milliseconds(static_cast<std::int64_t>(seconds_ * 1000)),
        kMostOutput);
    if (done.was_stopped)
      return {Answer::Ending::hung,
              {},
              done.out.size() + done.err.size() > kMostOutput
                  ? "prints without end"
                  : fmt::format("does not end within {} s", seconds_)};
    if (done.signal != 0)
      return {Answer::Ending::crashed, {}, fmt::format("is ended by signal {}", done.signal)};
    if (done.status == 0) return {Answer::Ending::accepted, std::move(done.out)};
    const std::string_view complaint = trim(done.err);
    const std::string last_line = absl::StrReplaceAll(
        std::string(complaint.substr(complaint.rfind('\n') + 1)), {{folder_ + "/", ""}});
    return {
        Answer::Ending::refused,
        {},
        fmt::format("exits with {}{}", done.status,
                    last_line.empty() ? "" : ": " + std::string(first_characters(last_line, 200)))};
  }

 private:
  Names words_;
  double seconds_;
  std::string folder_;
};

/// Damage to a sample that fails already would show nothing.
Error unsound_sample(const Finding& finding) {
  return Error(
      fmt::format("a sample must pass the spec, but {}:{} gives {}: {}", finding.file, finding.line,
                  finding.code, finding.wording.message.text(Reveal::values)),
      "`flatproof check` says more");
}

class Fuzzing {
 public:
  Fuzzing(const Job& job, const FuzzOptions& options)
      : job_(job), options_(options), plan_(engine::load(job.spec)) {
    remarks_.heed(plan_.spec);
  }

  Exit run(const Console& console) {
    const std::uint64_t seed = options_.seed ? *options_.seed : std::random_device()();
    require_plain_files(job_.files, "fuzz reads a sample twice");
    std::optional<ReaderProgram> program;
    if (!options_.command.empty()) program.emplace(options_);
    if (program && plan_.layouts.size() > 1)
      throw Error("--reader-command takes one file, but this rule set reads several");
    Reporting report(job_, plan_.spec.files, console);

    for (const orchestrate::Doubt& doubt :
         plan_.reader ? plan_.reader->doubts : std::vector<orchestrate::Doubt>())
      remarks_.add({codes::kUnverified,
                    Severity::warning,
                    doubt.place,
                    doubt.message,
                    orchestrate::kAdviceOnDoubts,
                    {},
                    {},
                    "reader"});
    for (fuzz::Failure& failure : fuzz::fuzz_readers(
             plan_, seed, options_.runs, program ? fuzz::Command(std::cref(*program)) : nullptr)) {
      Finding& finding = failure.finding;
      if (finding.spec.file.empty()) finding.spec = plan_.spec.layouts[0].place;
      finding.file = "generated";
      finding.record.reset();
      finding.example =
          Datum(is_utf8(failure.files[0]) ? failure.files[0] : "(not UTF-8: see --save)", false);
      add(failure);
    }
    for_each_load(job_, plan_.spec, [&](std::span<engine::Input> load) { damage(load, seed); });

    Summary summary = remarks_.deliver(report.sink());
    summary.files = job_.files.size();
    summary.figures.insert(summary.figures.end(), {{"seed", std::to_string(seed)},
                                                   {"runs", std::to_string(options_.runs)},
                                                   {"saved", std::to_string(saved_)}});
    summary.closing =
        fmt::format("in {}; --seed {} replays them", counted(options_.runs, "run"), seed);
    if (saved_ > 0)
      summary.closing +=
          fmt::format("\nSaved {} in {}", counted(saved_, "case"), printable(options_.save));
    return report.finish(summary);
  }

 private:
  void damage(std::span<engine::Input> load, std::uint64_t seed) {
    Objection objection(Severity::error, unsound_sample);
    engine::Checker checker(plan_, objection, {.threads = job_.threads});
    checker.check(load);
    const Summary summary = checker.summary();
    if (summary.rows == 0) throw Error(fmt::format("{} has no rows to damage", load[0].name));
    std::vector<engine::Input> again;
    for (const engine::Input& input : load)
      again.push_back({input.name, read::open_file(input.name)});
    engine::Verdicts drops{false, std::vector<bool>(kMostRecordsOfASample)};
    drops.by_record.resize(std::max(summary.records, kMostRecordsOfASample), true);
    for (fuzz::Failure& failure :
         fuzz::fuzz_sample(plan_, fuzz::keep_records(plan_, again, drops), seed, options_.runs)) {
      failure.finding.file = load[std::stoul(failure.finding.file) - 1].name;
      add(failure);
    }
  }

  void add(const fuzz::Failure& failure) {
    const std::size_t before = remarks_.all().size();
    remarks_.add(failure.finding);
    if (options_.save.empty() || failure.files.empty() || remarks_.all().size() == before) return;
    const Finding& finding = failure.finding;
    fuzz::Case fixture{.spec = job_.spec, .inputs = failure.files};
    fixture.expected = observe(plan_, fixture).findings;
    const bool is_utf8_layout = std::ranges::all_of(
        plan_.spec.layouts, [](auto& layout) { return layout.framing.encoding == "utf-8"; });
    const std::string path = fuzz::fresh_path(
        options_.save, {std::string(finding.code), finding.rule == "reader" ? "" : finding.rule,
                        finding.table, finding.column});
    const std::string about =
        fmt::format("Found by fuzz: {}.", finding.wording.message.text(Reveal::values));
    // A program under test wants a file.
    for (const auto& [name, content] :
         case_files(path, about, fixture, !options_.command.empty() || !is_utf8_layout))
      write_file(name, content);
    ++saved_;
  }

  const Job& job_;
  const FuzzOptions& options_;
  const plan::Plan plan_;
  analyze::Remarks remarks_;
  std::uint64_t saved_ = 0;
};

}  // namespace

Exit fuzz(const Job& job, const FuzzOptions& options, const Console& console) {
  return Fuzzing(job, options).run(console);
}

}  // namespace flatproof::cli

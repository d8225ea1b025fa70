#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analyze/orchestrate_settings.hpp"
#include "checks/codes.hpp"
#include "checks/spec_codes.hpp"
#include "fuzz/fuzz.hpp"
#include "generate/damage.hpp"
#include "orchestrate/misread.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

using compose::Load;
using generate::Target;

constexpr std::size_t kMostFailures = 20;

bool is_read_back(const write::Row& written, const write::Row& read) {
  return written.table == read.table && written.fields == read.fields &&
         std::ranges::equal(written.inner, read.inner, is_read_back);
}

class Properties {
 public:
  Properties(generate::Workshop& workshop, const Command& command)
      : workshop_(workshop), plan_(workshop.plan), command_(command), loader_(plan_) {}

  /// It passes, it reads back the same, and each reader reads it so too.
  std::vector<Failure> is_read_rightly(const Load& load) {
    const Names files = compose::bytes_of(plan_, load);
    const Loaded& loaded = loader_.read(files);
    std::vector<Failure> failures;
    const auto are_alike = [](auto& written, auto& read) {
      return std::ranges::equal(written, read, is_read_back);
    };
    if (!loaded.findings.empty() || !std::ranges::equal(load, loaded.rows, are_alike)) {
      Finding finding = loaded.findings.empty() ? Finding() : loaded.findings[0];
      finding.wording = {
          loaded.findings.empty()
              ? Message("a generated file reads back with other values")
              : Message("a generated file gives {}: {}", finding.code, finding.wording.message)};
      finding.code = codes::kRoundTrip.name;
      failures.push_back({std::move(finding), "round trip", files, true});
      return failures;
    }
    for (const Finding& finding : loaded.reader_findings) {
      const bool is_of_format =
          finding.code != codes::kOffByOne.name && !finding.code.starts_with("READER_");
      const std::string kind =
          fmt::format("{} {} {}", finding.code, name_of(finding.severity),
                      is_of_format ? "" : finding.table + "." + finding.column);
      // What nobody can vouch for is no alarm.
      if (finding.code != codes::kUnverified.name) failures.push_back({finding, kind, files});
    }
    if (auto failure = command_ ? judge_answer(plan_, loaded, command_(files[0])) : std::nullopt) {
      failure->files = files;
      failures.push_back(std::move(*failure));
    }
    return failures;
  }

  [[nodiscard]] bool has_reader_of_whole_files() const {
    return command_ || (plan_.reader && plan_.reader->has_whole_file_steps());
  }

  /// Cut off before its last row of data, or with a wrong total, it is refused.
  std::vector<Failure> is_refused_when_damaged(const Load& load, std::uint64_t seed) {
    Random random(seed);
    Target target(workshop_, load, random);
    const bool cuts = seed % 2 == 0;
    if (cuts) {
      const Loaded& sound = loader_.read(compose::bytes_of(plan_, load));
      target.layout = 0;
      target.index = 0;
      for (std::size_t i = 0; i < sound.records[0].size(); ++i)
        target.index = sound.records[0][i] ? i : target.index;
    }
    // Where a file may end on any row, only the last row's own shape could tell, and that is no
    // trailer's job.
    if (cuts && plan_.spec.layouts[0].structure.states[target.row().state].may_end) return {};
    if (!(cuts ? cut_off(target) : misstate_total(target))) return {};
    const std::string column = cuts ? "" : target.table().columns[target.column].name;
    const bool is_count = !cuts && target.index + 1 == load[0].size() &&
                          analyze::trailer_count(plan_.spec) == target.column;
    const Names files = target.files();
    const std::vector<Finding>& findings = loader_.read(files).findings;
    const auto found = std::ranges::find(
        findings, cuts ? codes::kTruncated.name : codes::kTrailerMismatch.name, &Finding::code);
    if (found == findings.end()) return {};

    std::vector<Failure> failures;
    const auto add = [&](const char* reader, const Place& place) {
      Failure& failure = failures.emplace_back(
          Failure{*found, fmt::format("{} {} {}", found->code, reader, column), files});
      failure.finding.severity = Severity::error;
      failure.finding.wording = {
          Message("{} accepts a file {}", reader,
                  cuts ? "that is cut off" : "whose `" + column + "` is wrong"),
          found->wording.message};
      failure.finding.spec = place;
    };
    // No expression that we model can add up amounts, so only a count is held against a `[reader]`.
    if (plan_.reader && plan_.reader->has_whole_file_steps() && (cuts || is_count) &&
        plan_.spec.layouts[0].framing.encoding == "utf-8" &&
        would_load(*plan_.reader, files[0]).value_or(false))
      add("the orchestration", plan_.reader->place);
    if (command_ && command_(files[0]).ending == Answer::Ending::accepted)
      add("the reader", found->spec);
    return failures;
  }

 private:
  generate::Workshop& workshop_;
  const plan::Plan& plan_;
  const Command& command_;
  Loader loader_;
};

}  // namespace

std::vector<Failure> fuzz_readers(const plan::Plan& plan, std::uint64_t seed, std::uint64_t runs,
                                  const Command& command) {
  const plan::Plan harmless = disguised(plan);
  generate::Workshop workshop(harmless, generate::Mode::edge, kMostRowsInARun);
  Search search(workshop, seed);
  Properties properties(workshop, command);
  std::set<std::string> seen;
  std::set<std::string> reported;
  std::vector<Failure> failures;
  for (std::uint64_t run = 0; run < runs && failures.size() < kMostFailures; ++run) {
    const bool damages = run % 4 == 3 && properties.has_reader_of_whole_files();
    const Property property = [&](const Load& load) {
      return damages ? properties.is_refused_when_damaged(load, seed + run / 4)
                     : properties.is_read_rightly(load);
    };
    const Load load = search.generate(run);
    for (Failure& found : property(load)) {
      if (!seen.insert(found.kind).second) continue;
      Failure smallest = search.shrink(load, std::move(found), property);
      if (!reported.insert(smallest.kind).second) continue;
      if (failures.emplace_back(std::move(smallest)).ends_search) return failures;
    }
  }
  return failures;
}

}  // namespace flatproof::fuzz

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "cli/delivery/commands.hpp"
#include "cli/delivery/line.hpp"
#include "cli/delivery/request_log.hpp"
#include "cli/delivery/results.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "cli/progress.hpp"
#include "compose/split.hpp"
#include "deliver/compare.hpp"
#include "deliver/outcomes.hpp"
#include "deliver/snapshot.hpp"
#include "engine/load.hpp"

namespace flatproof::cli {
namespace {

using deliver::Fate;
using LoadResults = std::vector<deliver::Result>;

const wsdl::Mapping& sendable(const Job& job, const plan::Plan& plan, const SendOptions& options) {
  if (!plan.mapping)
    throw Error(job.spec + " has no [workday]",
                "`flatproof show SPEC --draft OPERATION --wsdl FILE` drafts one");
  const wsdl::Mapping& mapping = *plan.mapping;
  wsdl::require_whole(&mapping);
  if (!plan.spec.record || plan.spec.record->key.empty())
    throw Error(mapping.place, "send needs a record key, by which to know what has been sent",
                "add a [record] with its `key`");
  if (!options.to.endpoint.empty() && options.ledger.empty())
    throw Error("--endpoint needs --ledger FILE",
                "without one, running a file again would send its records twice");
  if (options.verifies && !mapping.can_read_back())
    throw Error(mapping.place,
                fmt::format("--verify cannot read back what {} saves", mapping.operation->name),
                "say how in [workday.read_back]");
  const std::size_t files = plan.spec.layouts.size();
  if (!options.waiting.empty() && (options.waiting.size() != files || job.files.size() != files))
    throw Error("--waiting is given once for each file of one load");
  return mapping;
}

Names sensitive_elements(const wsdl::Mapping& mapping) {
  Names names;
  const auto is_sensitive = [&](std::optional<wsdl::SourceId> id) {
    return id && mapping.sources[*id].conversion->value.sensitive;
  };
  for_each_part(mapping.request, [&](const wsdl::Part& part, const std::string& /*path*/) {
    if (is_sensitive(part.source) || is_sensitive(part.parent_id))
      names.push_back(part.element->name);
  });
  return names;
}

/// Adds the figures that must add up to the records, and the words that end the report.
void reconcile(const std::vector<LoadResults>& loads, const SendOptions& options,
               const Names& uncompared, Summary& summary) {
  std::array<std::uint64_t, deliver::kFates.size()> counts{};
  std::uint64_t verified = 0;
  for (const LoadResults& results : loads) {
    for (const deliver::Result& result : results) {
      ++counts[std::to_underlying(result.fate)];
      verified += result.is_verified ? 1 : 0;
      // The ledger holds a record back after it has passed its checks.
      summary.waiting += result.fate == Fate::waiting && !result.problems.empty() ? 1 : 0;
    }
  }
  counts[std::to_underlying(Fate::waiting)] = summary.waiting;
  if (std::reduce(counts.begin(), counts.end()) != summary.records)
    throw std::logic_error("the records do not add up; the ledger has what was sent");

  Names fates;
  for (const Fate fate :
       {Fate::succeeded, Fate::already_sent, Fate::failed, Fate::waiting, Fate::pending}) {
    const auto index = std::to_underlying(fate);
    if (fate != Fate::waiting)
      summary.figures.emplace_back(deliver::kFates[index], std::to_string(counts[index]));
    fates.push_back(
        fmt::format("{} {}", with_commas(counts[index]),
                    fate == Fate::already_sent ? "already sent" : deliver::kFates[index]));
  }
  if (summary.skipped_records > 0)
    fates.push_back(with_commas(summary.skipped_records) + " skipped");
  summary.closing =
      fmt::format("in {}: {}", counted(summary.records, "record"), fmt::join(fates, ", "));
  if (options.to.is_mock) summary.closing += "\nA rehearsal: only the mock has seen them";

  Names as_json;
  Names as_text;
  Listing& categories =
      summary.listings.emplace_back(Listing{"Who found them", {"Category", "Findings"}});
  for (const std::string_view category : deliver::kCategories) {
    std::uint64_t count = 0;
    for (const auto& [code, findings] : summary.by_code)
      count += deliver::category_of(code) == category ? findings : 0;
    as_json.push_back(fmt::format("\"{}\": {}", category, count));
    categories.rows.push_back({std::string(category), with_commas(count)});
    if (count > 0) as_text.push_back(fmt::format("{} {}", category, with_commas(count)));
  }
  summary.figures.emplace_back("by_category", fmt::format("{{{}}}", fmt::join(as_json, ", ")));
  if (!as_text.empty())
    summary.closing += fmt::format("\nFindings by category: {}", fmt::join(as_text, "; "));
  if (!options.verifies) return;
  summary.figures.emplace_back("verified", std::to_string(verified));
  summary.closing += fmt::format(
      "\nRead back and the same: {}{}", counted(verified, "record"),
      uncompared.empty()
          ? ""
          : printable("; not compared, as they do not come back: " + listed(uncompared, "and")));
}

class Sending {
 public:
  Sending(const Job& job, const deliver::Snapshot& snapshot, const SendOptions& options,
          const Console& console)
      : job_(job),
        snapshot_(snapshot),
        options_(options),
        console_(console),
        plan_(engine::load(job.spec)),
        mapping_(sendable(job, plan_, options)),
        line_(options.to, plan_.spec, *mapping_.service),
        staging_(plan_),
        in_use_(plan_.spec.files) {}

  [[nodiscard]] const spec::Spec& spec() const { return plan_.spec; }

  Sent run() {
    // All that can go wrong on this side does so before anything leaves.
    const std::string state =
        options_.to.is_mock && !options_.ledger.empty() ? options_.ledger + ".mock" : "";
    in_use_.insert(in_use_.end(), line_.files().begin(), line_.files().end());
    in_use_.insert(in_use_.end(), {options_.ledger, state});
    Reporting report(job_, in_use_, console_);
    in_use_.push_back(job_.output);
    Results results(report.sink(), options_.results.empty() ? nullptr : &open(options_.results),
                    job_.format == "html");
    std::vector<compose::Destinations> destinations;
    for (const std::string& path : options_.waiting)
      destinations.push_back({[](std::string_view) {},
                              [&file = open(path)](std::string_view bytes) { file.write(bytes); }});
    std::optional<RequestLog> requests;
    if (!options_.requests.empty())
      requests.emplace(open(options_.requests), mapping_.service->xml_space);
    deliver::Ledger ledger(options_.ledger);
    ledger.dedicate_to(line_.name());
    for (const std::string& key : options_.saved)
      ledger.settle_by_hand(mapping_.operation->noun(), key, true);
    for (const std::string& key : options_.not_saved)
      ledger.settle_by_hand(mapping_.operation->noun(), key, false);
    const Names unkept = state.empty() ? Names() : sensitive_elements(mapping_);
    deliver::Session& session = line_.open({state, ledger.endpoint().empty(), unkept, &mapping_});
    if (requests) session.before_write = [&](const wsdl::Xml& request) { requests->add(request); };

    const std::vector<deliver::Consignment> loads = check(results);
    const std::vector<LoadResults> outcomes = deliver_all(loads, ledger, session, unkept);
    if (requests) requests->finish();
    locate(outcomes, results);
    if (!destinations.empty()) write_waiting(loads[0], outcomes[0], std::move(destinations));
    reconcile(outcomes, options_,
              options_.verifies ? deliver::uncompared(mapping_, unkept) : Names(), summary_);
    summary_.listings.push_back(results.listing());
    for (const auto& file : files_) file->commit();
    mention_partial_totals(summary_, options_.waiting, console_);
    const auto has_pending = [](const LoadResults& load) {
      return std::ranges::contains(load, Fate::pending, &deliver::Result::fate);
    };
    return {report.finish(summary_), std::ranges::any_of(outcomes, has_pending),
            session.is_shut_out()};
  }

 private:
  reports::Output& open(const std::string& path) {
    Job writes = job_;
    writes.output = path == "-" ? "/dev/stdout" : path;
    files_.push_back(open_output(writes, in_use_));
    in_use_.push_back(path);
    return *files_.back();
  }

  std::vector<deliver::Consignment> check(Results& results) {
    engine::Checker checker(plan_, results, {.threads = job_.threads, .observer = &staging_});
    std::vector<deliver::Consignment> loads(snapshot_.loads());
    for (std::size_t i = 0; i < loads.size(); ++i) {
      std::vector<engine::Input> files = snapshot_.open(i);
      results.attend_to(i);
      loads[i].file = files[0].name;
      loads[i].staged = staging_.stage([&] { loads[i].verdicts = checker.check(files); });
    }
    results.attend_to(std::nullopt);
    summary_ = checker.summary();
    return loads;
  }

  std::vector<LoadResults> deliver_all(const std::vector<deliver::Consignment>& loads,
                                       deliver::Ledger& ledger, deliver::Session& session,
                                       const Names& unkept) {
    ProgressBar bar(console_.err, std::chrono::milliseconds(250));
    // One call at a time lists the requests in the file's order.
    deliver::SendOptions how{.calls = options_.requests.empty() ? options_.calls : 1,
                             .verifies = options_.verifies,
                             .unkept = unkept};
    if (console_.err.is_terminal())
      how.progress = [&](std::uint64_t done, std::uint64_t all) {
        bar.draw(done, all, counted(done, "record"));
      };
    std::vector<LoadResults> outcomes;
    outcomes.reserve(loads.size());
    for (const deliver::Consignment& load : loads)
      outcomes.push_back(deliver::send(mapping_, load, staging_, ledger, session, how));
    return outcomes;
  }

  void read_again(std::size_t load, engine::Observer& observer) {
    NoFindings ignored;
    std::vector<engine::Input> files = snapshot_.open(load);
    engine::Checker(plan_, ignored, {.threads = job_.threads, .observer = &observer}).check(files);
  }

  void locate(const std::vector<LoadResults>& outcomes, Results& results) {
    std::size_t load = 0;
    deliver::Outcomes locator(
        plan_, results, summary_,
        [&](std::uint64_t record, const deliver::Result& result, const Finding& place) {
          results.write_row(load, record, result, place);
        });
    for (; load < outcomes.size(); ++load) {
      if (!results.wants_rows() &&
          std::ranges::all_of(outcomes[load], [](auto& each) { return each.problems.empty(); }))
        continue;
      locator.start(outcomes[load]);
      read_again(load, locator);
    }
  }

  /// The pending ones go too, so that none is lost if only this file is sent again.
  void write_waiting(const deliver::Consignment& load, const LoadResults& results,
                     std::vector<compose::Destinations> destinations) {
    if (load.verdicts.all_wait) {
      std::vector<engine::Input> files = snapshot_.open(0);
      return keep_whole(files, destinations);
    }
    engine::Verdicts verdicts;
    for (const deliver::Result& result : results)
      verdicts.by_record.push_back(result.fate < Fate::skipped);
    read_again(0, *compose::splitter(std::move(verdicts), std::move(destinations)));
  }

  const Job& job_;
  const deliver::Snapshot& snapshot_;
  const SendOptions& options_;
  const Console& console_;
  const plan::Plan plan_;
  const wsdl::Mapping& mapping_;
  Line line_;
  deliver::Staging staging_;
  Names in_use_;
  std::vector<std::unique_ptr<reports::Output>> files_;
  Summary summary_;
};

}  // namespace

Exit send(const Job& job, const SendOptions& options, const Console& console) {
  deliver::Snapshot snapshot;
  Sending sending(job, snapshot, options, console);
  for_each_load(job, sending.spec(), [&](std::span<engine::Input> load) { snapshot.add(load); });
  return sending.run().status;
}

void require_sendable(const Job& job, const SendOptions& options, const Console& console) {
  const deliver::Snapshot nothing;
  static_cast<void>(Sending(job, nothing, options, console));
}

Sent send_copies(const Job& job, const deliver::Snapshot& copies, const SendOptions& options,
                 const Console& console) {
  return Sending(job, copies, options, console).run();
}

}  // namespace flatproof::cli

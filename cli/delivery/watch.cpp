#include <charconv>
#include <future>

#include "cli/delivery/batch_outlet.hpp"
#include "cli/delivery/commands.hpp"
#include "cli/delivery/watched_spec.hpp"
#include "cli/files.hpp"
#include "cli/job.hpp"
#include "deliver/digest.hpp"
#include "deliver/folder.hpp"
#include "deliver/snapshot.hpp"
#include "reports/jsonl.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

namespace fs = std::filesystem;
using deliver::Arrival;
using deliver::kSecond;
using State = Arrival::State;

std::optional<std::int64_t> read_start_time(const std::string& text) {
  constexpr std::int64_t kLongest = kSecondsPerDay * 365 * 200;  // which nanoseconds can hold
  if (text.empty()) return std::nullopt;
  if (to_lower(text) == "all") return -kLongest * kSecond;
  std::optional<Moment> moment = DateFormat().parse(text);
  if (!moment) moment = parse_iso_datetime(text);
  if (moment) return std::clamp(*moment, -kLongest, kLongest) * kSecond;

  std::uint32_t count = 0;
  const auto [unit, error] = std::from_chars(text.data(), &text.back(), count);
  const std::size_t index = std::string_view("smhd").find(text.back());
  if (error != std::errc() || unit != &text.back() || index == std::string_view::npos)
    throw Error(
        fmt::format("--since cannot be `{}`", text),
        "give 2025-01-31 or 2025-01-31T09:30 (UTC unless it has a zone), 90m, 12h, 7d or all");
  constexpr std::array<std::int64_t, 4> kSeconds{1, 60, 3600, kSecondsPerDay};
  return deliver::nanoseconds_now() - std::min(count * kSeconds[index], kLongest) * kSecond;
}

std::string extension_of(const std::string& format) {
  if (format == "junit") return "xml";
  return format == "text" || format == "github" ? "txt" : format;
}

/// Which records are ready.
std::string digest_of(const engine::Verdicts& verdicts, std::uint64_t records) {
  std::string others;
  for (std::uint64_t record = 0; record < records; ++record) {
    if (!verdicts.is_ready(record)) others += std::to_string(record) + ",";
  }
  return deliver::digest(fmt::format("{} {}", records, others));
}

class Watcher {
 public:
  Watcher(const Job& job, const WatchOptions& options, const SendOptions& sending,
          const Console& console)
      : job_(job),
        options_(options),
        sending_(sending),
        console_(console),
        since_(read_start_time(options.since)),
        spec_(job.spec, !options.sample.empty()),
        outlet_(options, sending.to.seconds, stop_, console),
        folder_(options.folder, {options.has_subfolders, options.patterns, options.excluded,
                                 own_files(), [this](const std::string& text) { notice(text); }}),
        arrivals_(sends() ? sending.ledger + ".watch" : sending.ledger),
        start_(arrivals_.start(since_, deliver::nanoseconds_now() - 3600 * kSecond)) {
    static_cast<void>(reports::Selection(spec_.plan().spec, {}, options.columns));
  }

  Exit run() {
    if (!arrivals_.all(State::open).empty()) outlet_.end_torn_line();
    if (options_.runs_once) folder_.stop_looking();
    try {
      if (!take_all()) return Exit::findings;
      report_gone();
      if (!options_.runs_once) notice("Watching " + options_.folder);
      while (!options_.runs_once || folder_.is_settling()) {
        folder_.wait(stop_.descriptor());
        stop_.heed();
        if (!take_all()) return Exit::findings;
      }
    } catch (const StopSignals::Stopped&) {
      return Exit::passed;
    }
    for (const std::string& path : folder_.unfinished())
      notice(path + " is still being written, and is left for the next run");
    return status_;
  }

 private:
  [[nodiscard]] bool sends() const { return sending_.to.is_mock || !sending_.to.endpoint.empty(); }

  [[nodiscard]] Names own_files() const {
    Names own = spec_.plan().spec.files;
    if (!options_.reports.empty()) own.push_back(options_.reports);
    for (const char* kind : {"", ".watch", ".mock"}) {
      for (const char* part : {"", "-wal", "-journal"})
        own.push_back(sending_.ledger + kind + part);
    }
    return own;
  }

  void notice(const std::string& text) const {
    console_.err.write(printable(text) + "\n");
    console_.err.commit();
  }

  /// False if a file that does not match is to stop the run.
  bool take_all() {
    bool goes_on = true;
    std::uint64_t old = 0;
    for (std::optional<deliver::Folder::File> file; goes_on && (file = folder_.next());) {
      stop_.heed();
      persist([&] { return spec_.refresh(); }, options_.runs_once, stop_, console_);
      const std::optional<Arrival> known = arrivals_.at(file->path, file->stamp);
      if (is_old(*file, known)) {
        if (known) continue;
        Arrival noted{.path = file->path, .stamp = file->stamp, .state = State::old};
        arrivals_.save(noted);
        ++old;
      } else if (!known || known->stamp != file->stamp || !is_finished(*known)) {
        goes_on = take(*file);
      }
    }
    if (old > 0)
      notice(fmt::format("{} from before the start time {} left alone; --since takes older ones",
                         counted(old, "file"), old == 1 ? "is" : "are"));
    return goes_on;
  }

  [[nodiscard]] bool is_old(const deliver::Folder::File& file,
                            const std::optional<Arrival>& known) const {
    if (file.stamp.modified >= start_.since) return false;
    return known ? known->state == State::old
                 : !file.was_announced && file.stamp.changed < start_.first_run;
  }

  /// One that was skipped gets another chance when the spec changes.
  [[nodiscard]] bool is_finished(const Arrival& arrival) const {
    return arrival.state == State::done ||
           (arrival.state == State::skipped && arrival.judged == spec_.version() &&
            options_.on_mismatch == "skip");
  }

  void report_gone() {
    for (Arrival& arrival : arrivals_.all(State::open)) {
      if (deliver::stamp_of(arrival.path) == arrival.stamp) continue;
      notice(fmt::format("{} has gone or been replaced, with only {} of it handed on", arrival.path,
                         counted(arrival.records, "record")));
      arrival.state = State::gone;
      arrivals_.save(arrival);
      status_ = Exit::findings;
    }
  }

  bool take(const deliver::Folder::File& file) {
    deliver::Snapshot snapshot;
    Arrival arrival{.path = file.path, .stamp = file.stamp};
    std::optional<Error> unreadable;
    try {
      engine::Input input{file.path, read::open_file(file.path)};
      auto content = std::async(std::launch::async,
                                [&] { return deliver::digest(*read::open_file(file.path)); });
      snapshot.add({&input, 1});
      arrival.content = content.get();
    } catch (const Error& error) {
      unreadable = error;
    }
    if (deliver::stamp_of(file.path) != file.stamp) {
      folder_.put_back(file);
      return true;
    }
    if (unreadable) return refuse(file.path, unreadable->what());

    arrival.identity =
        deliver::digest(fmt::format("{} {} {}", file.path, file.stamp.modified, arrival.content));
    if (const std::optional<Arrival> same = arrivals_.like(arrival)) {
      if (is_finished(*same) &&
          (same->path != file.path || same->stamp.inode != file.stamp.inode || file.was_announced))
        notice(fmt::format("{} has been dealt with already, as {}", file.path, same->path));
      arrival = *same;
      arrival.path = file.path;
      arrival.stamp = file.stamp;
    }

    const std::string mismatch = is_finished(arrival) ? "" : check_and_hand_on(arrival, snapshot);
    if (!mismatch.empty()) {
      arrival.state = State::skipped;
      arrival.judged = spec_.version();
    }
    const bool goes_on = mismatch.empty() || refuse(file.path, mismatch);
    arrivals_.save(arrival);
    return goes_on;
  }

  bool refuse(const std::string& path, const std::string& why) {
    const bool goes_on = options_.on_mismatch == "skip";
    notice(fmt::format("{} {}: {}", path, goes_on ? "is skipped" : "stops the run", why));
    if (job_.fail_on != "never") status_ = Exit::findings;
    return goes_on;
  }

  [[nodiscard]] Job job_for(const Arrival& arrival) const {
    Job job = job_;
    job.files = {arrival.path};
    if (!options_.reports.empty())
      job.output = fs::path(options_.reports) /
                   fmt::format("{:.200}.{:.8}.{}", fs::path(arrival.path).filename().string(),
                               arrival.identity, extension_of(job.format));
    return job;
  }

  Outcome run_engine(const deliver::Snapshot& snapshot, FindingSink& sink,
                     engine::Options options) const {
    options.threads = job_.threads;
    options.progress = [this](std::string_view, std::uint64_t, std::optional<std::uint64_t>) {
      stop_.heed();
    };
    std::vector<engine::Input> load = snapshot.open(0);
    engine::Checker checker(spec_.plan(), sink, options);
    engine::Verdicts verdicts = checker.check(load);
    return {checker.summary(), std::move(verdicts)};
  }

  void report(const Arrival& arrival, const deliver::Snapshot& snapshot, Summary summary) {
    const Job job = job_for(arrival);
    Reporting reporting(job, {}, {console_.err, console_.err});
    if (summary.findings() > 0) summary = run_engine(snapshot, reporting.sink(), {}).summary;
    status_ = std::max(status_, reporting.finish(summary));
  }

  /// Returns why the file does not match, if it does not.
  std::string check_and_hand_on(Arrival& arrival, const deliver::Snapshot& snapshot) {
    NoFindings ignored;
    deliver::RecordEnds ends;
    Outcome outcome;
    try {
      const bool has_ends = spec_.plan().spec.has_keyed_rows();
      outcome = run_engine(snapshot, ignored, {.observer = has_ends ? &ends : nullptr});
    } catch (const Error& error) {
      return error.what();
    }
    const bool is_held = outcome.verdicts.all_wait;
    if ((is_held || !sends()) && (outcome.summary.findings() > 0 || !options_.reports.empty()))
      report(arrival, snapshot, outcome.summary);
    if (is_held) return "it has an error as a whole, so none of its rows is handed on";

    arrival.state = State::open;
    sends() ? send(arrival, snapshot, outcome.summary)
            : hand_on_batches(arrival, snapshot, outcome, ends);
    arrival.state = State::done;
    return {};
  }

  void send(Arrival& arrival, const deliver::Snapshot& snapshot, const Summary& summary) {
    arrivals_.save(arrival);
    persist(
        [&]() -> std::string {
          const Sent sent = send_copies(job_for(arrival), snapshot, sending_, console_);
          if (sent.was_shut_out)
            throw Error("the login was refused, and trying it again could lock the account",
                        "correct it and start again; " + arrival.path + " will be resumed");
          if (sent.has_pending) return arrival.path + " has records that are pending";
          status_ = std::max(status_, sent.status);
          arrival.records = summary.ready();
          return {};
        },
        options_.runs_once, stop_, console_);
  }

  void hand_on_batches(Arrival& arrival, const deliver::Snapshot& snapshot, const Outcome& outcome,
                       const deliver::RecordEnds& ends) {
    const std::string judged = digest_of(outcome.verdicts, outcome.summary.records);
    if (std::exchange(arrival.judged, judged) != judged && arrival.batches > 0) {
      notice(arrival.path +
             " starts again from its first batch, since other records of it are now ready");
      arrival.batches = arrival.records = 0;
    }
    arrivals_.save(arrival);
    if (outcome.summary.ready() == 0)
      return notice(arrival.path + " has no ready record, and gives no batch");

    const spec::Spec& spec = spec_.plan().spec;
    const reports::RowFormat row = reports::JsonRow(spec, {spec, {}, options_.columns});
    const auto take_batch = [&](const deliver::Batch& batch) {
      stop_.heed();
      outlet_.hand_on(arrival, batch);
      ++arrival.batches;
      arrival.records += batch.records;
      if (batch.is_last) arrival.state = State::done;
      arrivals_.save(arrival);
    };
    deliver::Batcher batcher(
        outcome.verdicts, ends,
        {options_.batch_size, arrival.records,
         [&](engine::Work& work) { reports::format_rows(work, row); }, take_batch});
    NoFindings ignored;
    run_engine(snapshot, ignored, {.rows = &batcher});
  }

  const Job& job_;
  const WatchOptions& options_;
  const SendOptions& sending_;
  const Console& console_;
  StopSignals stop_;
  std::optional<std::int64_t> since_;
  WatchedSpec spec_;
  BatchOutlet outlet_;
  deliver::Folder folder_;
  deliver::Arrivals arrivals_;
  deliver::Arrivals::Start start_;
  Exit status_ = Exit::passed;
};

}  // namespace

Exit watch(Job job, WatchOptions options, const SendOptions& sending, const Console& console) {
  if (options.sample.empty() == options.folder.empty())
    throw Error("watch takes a spec and a folder, or --sample FILE and a folder");
  if (!options.sample.empty()) options.folder = std::exchange(job.spec, options.sample);
  if (sending.ledger.empty()) throw Error("--ledger is empty");
  if (sending.to.is_mock || !sending.to.endpoint.empty() || !sending.to.tenant.empty()) {
    if (!options.command.empty() || !options.sample.empty() || !options.columns.empty())
      throw Error(
          "--mock and --endpoint hand whole files to send, which takes no --command, --sample or "
          "--columns");
    require_sendable(job, sending, console);
  }
  if (std::error_code error; !options.reports.empty()) {
    if (fs::equivalent(options.reports, options.folder, error))
      throw Error("--reports cannot be the watched folder itself");
    fs::create_directories(options.reports, error);
    if (error) throw Error(fmt::format("cannot make {}: {}", options.reports, error.message()));
  }
  return Watcher(job, options, sending, console).run();
}

}  // namespace flatproof::cli

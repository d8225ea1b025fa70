#include "cli/delivery/batch_outlet.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "cli/process.hpp"
#include "deliver/digest.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

std::string line_of(const deliver::Arrival& arrival, const deliver::Batch& batch) {
  const std::uint64_t number = arrival.batches + 1;
  // The rows count too, so that a batch that is cut differently after a restart is never taken for
  // a repeat.
  const std::string id = deliver::digest(
      fmt::format("{} {} {}", arrival.identity, number, deliver::digest(batch.lines)));
  std::string line = fmt::format(
      R"({{"file_name":{},"file_path":{},"file_size":{},"batch_id":"{}","batch_size":{},"batch_number":{},"first_batch":{},"last_batch":{},"rows":[)",
      in_quotes(std::filesystem::path(arrival.path).filename().string()), in_quotes(arrival.path),
      arrival.stamp.size, id, batch.rows, number, number == 1, batch.is_last);
  line.append(batch.lines).pop_back();
  std::ranges::replace(line, '\n', ',');
  return line += "]}\n";
}

}  // namespace

void persist(const std::function<std::string()>& step, bool only_once, const StopSignals& stop,
             const Console& console) {
  using std::chrono::seconds;
  for (seconds pause(1);; pause = std::min(2 * pause, seconds(60))) {
    const std::string reason = step();
    if (reason.empty()) return;
    if (only_once) throw Error(reason, "the next run takes up the work from there");
    console.err.write(
        printable(fmt::format("{}; trying again in {}", reason, counted(pause.count(), "second"))) +
        "\n");
    console.err.commit();
    stop.heed(pause);
  }
}

BatchOutlet::BatchOutlet(const WatchOptions& options, double seconds, const StopSignals& stop,
                         const Console& console)
    : command_(words_of(options.command)),
      limit_(static_cast<std::int64_t>(seconds * 1000)),
      only_once_(options.runs_once),
      stop_(stop),
      console_(console) {
  if (command_.empty() && !options.command.empty()) throw Error("--command is blank");
}

std::string BatchOutlet::run_command(const std::string& line) const {
  constexpr std::size_t kMostOutput = 256U << 20U;
  const Finished done = run_program(command_, line, limit_, kMostOutput);
  console_.out.write(done.out);
  console_.out.commit();
  console_.err.write(done.err);
  console_.err.commit();
  if (done.was_stopped) return "ran past --timeout, or printed without end";
  if (done.signal != 0) return fmt::format("was ended by signal {}", done.signal);
  return done.status == 0 ? "" : fmt::format("exited with status {}", done.status);
}

void BatchOutlet::hand_on(const deliver::Arrival& arrival, const deliver::Batch& batch) const {
  const std::string line = line_of(arrival, batch);
  if (command_.empty()) {
    console_.out.write(line);
    return console_.out.commit();
  }
  persist(
      [&] {
        const std::string failure = run_command(line);
        return failure.empty() ? failure
                               : fmt::format("{}: for batch {}, {} {}", arrival.path,
                                             arrival.batches + 1, command_[0], failure);
      },
      only_once_, stop_, console_);
}

void BatchOutlet::end_torn_line() const {
  constexpr const char* kStandardOutput = "/proc/self/fd/1";
  if (!command_.empty() || !deliver::stamp_of(kStandardOutput)) return;
  std::ifstream written(kStandardOutput, std::ios::binary);
  if (char last = '\n'; written.seekg(-1, std::ios::end).get(last) && last != '\n')
    console_.out.write("\n");
}

}  // namespace flatproof::cli

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "cli/delivery/commands.hpp"
#include "cli/files.hpp"
#include "deliver/arrivals.hpp"
#include "deliver/ledger.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

using Attempts = std::vector<deliver::Attempt>;

std::string or_null(const std::string& text) { return text.empty() ? "null" : in_quotes(text); }

std::string json_of(const Attempts& attempts) {
  const deliver::Attempt& last = attempts.back();
  std::string text = fmt::format(
      R"({{"record": {}, "kind": {}, "outcome": "{}", "workday_id": {}, "attempts": [)",
      in_quotes(last.label), in_quotes(last.kind), name_of(last.outcome), or_null(last.workday_id));
  for (const deliver::Attempt& each : attempts) {
    text += fmt::format(R"({}{{"time": {}, "file": {}, "outcome": "{}", "note": {}}})",
                        &each == attempts.data() ? "" : ", ", in_quotes(each.time),
                        in_quotes(each.file), name_of(each.outcome), or_null(each.note));
  }
  return text + "]}";
}

std::string text_of(const Attempts& attempts) {
  const deliver::Attempt& last = attempts.back();
  std::string text =
      printable(fmt::format("{} {}: {}{}", last.kind, last.label, name_of(last.outcome),
                            last.workday_id.empty() ? "" : ", Workday ID " + last.workday_id)) +
      "\n";
  for (const deliver::Attempt& each : attempts)
    text += printable(fmt::format("  {}  {:<10}  {}{}", each.time, name_of(each.outcome), each.file,
                                  each.note.empty() ? "" : "  " + each.note)) +
            "\n";
  return text;
}

void list_files(const std::string& ledger, bool is_json, reports::Output& output) {
  const std::vector<deliver::Arrival> files = deliver::Arrivals(ledger).all();
  if (is_json) output.write("{\"version\": 1,\n \"files\": [");
  for (const deliver::Arrival& each : files) {
    output.write(
        is_json ? fmt::format(R"({}{{"file": {}, "state": "{}", "batches": {}, "records": {}}})",
                              &each == files.data() ? "\n  " : ",\n  ", in_quotes(each.path),
                              name_of(each.state), each.batches, each.records)
                : fmt::format("{}: {}, {} handed on\n", printable(each.path), name_of(each.state),
                              counted(each.records, "record")));
  }
  output.write(is_json ? "]}\n" : counted(files.size(), "file") + "\n");
}

}  // namespace

Exit history(const Job& job, const std::string& ledger, const Console& console) {
  // Opening an empty file would make a ledger of it.
  if (std::error_code missing; std::filesystem::file_size(ledger, missing) == 0 || missing)
    throw Error(fmt::format("there is no ledger {}", ledger));
  const bool is_of_folder = deliver::Arrivals::is_ledger(ledger);
  const auto file = open_output(job, {ledger});
  reports::Output& output = file ? *file : console.out;
  const bool is_json = job.format == "json";
  if (is_of_folder) {
    list_files(ledger, is_json, output);
    output.commit();
    return Exit::passed;
  }

  deliver::Ledger book(ledger);
  const std::string endpoint = book.endpoint();
  if (is_json)
    output.write(
        fmt::format("{{\"version\": 1, \"endpoint\": {},\n \"records\": [", or_null(endpoint)));

  std::uint64_t records = 0;
  book.for_each_record([&](const Attempts& attempts) {
    const auto is_wanted = [&](const std::string& key) { return attempts.back().is_named(key); };
    if (!job.files.empty() && std::ranges::none_of(job.files, is_wanted)) return;
    output.write(is_json ? (records == 0 ? "\n  " : ",\n  ") + json_of(attempts)
                         : text_of(attempts));
    ++records;
  });
  output.write(is_json ? "]}\n"
                       : printable(counted(records, "record") +
                                   (endpoint.empty() ? "" : " sent to " + endpoint)) +
                             "\n");
  output.commit();
  return Exit::passed;
}

}  // namespace flatproof::cli

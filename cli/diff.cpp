#include "analyze/diff.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "analyze/flips.hpp"
#include "checks/spec_codes.hpp"
#include "cli/files.hpp"
#include "cli/git.hpp"
#include "cli/job.hpp"
#include "engine/load.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

using analyze::Change;
using analyze::Verdict;

/// Either is missing where the spec is new, or has been deleted.
struct Sides {
  std::optional<plan::Plan> before;
  std::optional<plan::Plan> after;
};

void load_at_ref(const std::string& ref, const std::string& path, Sides& sides) {
  const GitRef commit(ref, path);
  const bool is_builtin = spec::is_builtin(path);
  const bool existed = is_builtin || commit.read(path);
  if (is_builtin || !existed || std::filesystem::exists(path))
    sides.after.emplace(engine::load(path));
  if (!existed) return;
  const auto overlay = [commit, ref](const std::string& file) {
    std::optional<std::string> content = commit.read(file);
    if (!content && !commit.is_unversioned(file)) throw Error(fmt::format("there is no {}", file));
    return content;
  };
  try {
    sides.before.emplace(engine::load(path, {.overlay = overlay}));
  } catch (const Error& error) {
    // The line is not one of the working tree's file, so that must not be shown.
    const Place& place = error.place();
    throw Error(
        fmt::format("at {}, {}{}", ref,
                    place.file.empty() ? "" : fmt::format("{}:{}: ", place.file, place.line),
                    error.what()),
        error.help());
  }
}

std::string json_of(const Change& change) {
  Names members;
  const auto add = [&](std::string_view key, const std::string& text) {
    members.push_back(fmt::format("\"{}\": {}", key, text.empty() ? "null" : in_quotes(text)));
  };
  add("table", change.table);
  add("column", change.column);
  add("verdict", std::string(name_of(change.verdict)));
  add("message", change.message);
  for (const auto& [key, witness] :
       {std::pair("now_rejected", change.now_rejected), {"now_accepted", change.now_accepted}}) {
    members.push_back(fmt::format("\"{}\": {}", key, witness ? in_quotes(witness->value) : "null"));
    if (!witness || witness->others.empty()) continue;
    Names fields;
    for (const auto& [name, text] : witness->others)
      fields.push_back(in_quotes(name) + ": " + in_quotes(text));
    members.push_back(fmt::format("\"{}_where\": {{{}}}", key, fmt::join(fields, ", ")));
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

const Code& code_of(Verdict verdict) {
  if (verdict == Verdict::tighter || verdict == Verdict::looser)
    return verdict == Verdict::tighter ? codes::kTighter : codes::kLooser;
  return verdict == Verdict::mixed ? codes::kMixed : codes::kUndecided;
}

analyze::Flips flips_in_samples(const Job& job, const Sides& sides, analyze::Remarks& remarks) {
  analyze::Flips flips;
  if (!sides.before || !sides.after || sides.before->layouts.size() != sides.after->layouts.size())
    return flips;
  require_plain_files(job.files, "diff reads a sample twice");
  for_each_load(job, sides.after->spec, [&](std::span<engine::Input> load) {
    std::vector<engine::Input> again;
    for (const engine::Input& input : load)
      again.push_back({input.name, read::open_file(input.name)});
    find_flips(*sides.before, again, *sides.after, load, remarks, flips);
  });
  return flips;
}

}  // namespace

Exit diff(Job job, const DiffOptions& options, const Console& console) {
  Sides sides;
  if (!options.against.empty()) {
    load_at_ref(options.against, job.spec, sides);
  } else if (job.files.empty()) {
    throw Error("diff needs two specs, or --against and one", "see flatproof diff --help");
  } else {
    sides.before.emplace(engine::load(job.spec));
    sides.after.emplace(engine::load(job.files[0]));
    job.files.erase(job.files.begin());
  }
  analyze::Changes changes;
  if (sides.before && sides.after) {
    changes = analyze::diff(*sides.before, *sides.after);
  } else {
    changes = {sides.after ? Change{Verdict::tighter, Place{job.spec, 1, 1},
                                    "the spec is new since " + options.against +
                                        ", so all that it rejects passed before"}
                           : Change{Verdict::looser, Place{job.spec},
                                    "the spec has been deleted since " + options.against +
                                        ", so nothing is checked"}};
  }
  analyze::Remarks flipped;
  const analyze::Flips flips = flips_in_samples(job, sides, flipped);
  // A sample is a proof too.
  for (const auto& [count, way] :
       {std::pair(flips.now_waiting, Verdict::tighter), {flips.now_ready, Verdict::looser}}) {
    if (count > 0 && (verdict_of(changes) | way) != verdict_of(changes))
      changes.push_back({way, sides.after->spec.layouts[0].place,
                         fmt::format("in the samples, {} now {}", counted(count, "record"),
                                     way == Verdict::tighter ? "waiting" : "ready")});
  }
  const Verdict verdict = verdict_of(changes);
  const auto is_allowed = [&](Verdict each) {
    return each == Verdict::same || std::ranges::contains(options.allowed, name_of(each));
  };

  analyze::Remarks remarks;
  Names listed_changes;
  for (const Change& change : changes) {
    const bool is_to_blame =
        !is_allowed(verdict) &&
        (!is_allowed(change.verdict) || std::ranges::all_of(changes, is_allowed, &Change::verdict));
    remarks.add({code_of(change.verdict), is_to_blame ? Severity::error : Severity::note,
                 change.place, change.message, change.help, change.table, change.column});
    listed_changes.push_back(json_of(change));
  }
  for (const Finding& flip : flipped.all()) remarks.add(flip);

  Names inputs;
  for (const auto* side : {&sides.before, &sides.after}) {
    if (*side) std::ranges::copy((*side)->spec.files, std::back_inserter(inputs));
  }
  Reporting report(job, inputs, console);
  Summary summary = remarks.deliver(report.sink());
  summary.files = job.files.size();
  summary.figures.insert(summary.figures.end(), {{"now_waiting", std::to_string(flips.now_waiting)},
                                                 {"now_ready", std::to_string(flips.now_ready)}});
  summary.sections = {
      {"verdict", fmt::format("\"{}\"", name_of(verdict))},
      {"changes",
       changes.empty() ? "[]" : fmt::format("[\n  {}\n ]", fmt::join(listed_changes, ",\n  "))}};
  summary.closing = fmt::format(
      "{}; the verdict is: {}",
      options.against.empty() ? "between the two specs"
                              : printable(fmt::format("in {} since {}", job.spec, options.against)),
      name_of(verdict));
  if (!job.files.empty())
    summary.closing +=
        fmt::format("\nIn the samples, {} now waiting and {} now ready",
                    counted(flips.now_waiting, "record"), with_commas(flips.now_ready));
  return report.finish(summary);
}

}  // namespace flatproof::cli

#include "cli/delivery/watched_spec.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cli/job.hpp"
#include "deliver/digest.hpp"
#include "deliver/writers.hpp"
#include "engine/load.hpp"
#include "read/header.hpp"
#include "read/plain_reader.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

Names header_of(const std::string& sample, const std::string& separator) {
  spec::Framing framing;
  framing.separator = separator;
  read::Document document(read::open_file(sample), sample, framing);
  if (const auto& problem = document.wrong_encoding())
    throw Error(fmt::format("{}: {}", sample, problem->wording.message.text(Reveal::values)),
                "save the sample as UTF-8, or write a layout");
  read::PlainRow row;
  const std::string_view text = document.text().peek(spec::kLongestRow);
  // A quote in the middle of a name most likely opens one under another separator.
  const auto has_stray_quote = [&](const auto& field) {
    const std::size_t quote = text.substr(field.begin, field.end - field.begin).find('"');
    return quote != 0 && quote != std::string_view::npos;
  };
  if (!read::read_plainly(text, true, framing, row) ||
      std::ranges::any_of(row.fields, has_stray_quote))
    return {};
  Names names;
  for (const std::string_view name : row.all_values()) names.emplace_back(trim(name));
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

std::string layout_of(const std::string& sample) {
  std::string separator;
  Names names;
  for (const char* each : {",", ";", "\t", "|"}) {
    Names found = header_of(sample, each);
    if (found.size() <= names.size()) continue;
    names = std::move(found);
    separator = each;
  }

  const auto refuse = [&](const std::string& why) {
    throw Error(fmt::format("{}:1: {}", sample, why),
                "a sample starts with a header row that names each column once");
  };
  if (names.empty()) refuse("the first line is empty, or has a quote out of place");
  std::set<std::string> seen;
  for (std::string& name : names) {
    if (name.empty() || !is_utf8(name)) refuse("a column has no name that can be read");
    if (!seen.insert(to_lower(name)).second)
      refuse(fmt::format("two columns are named `{}`", name));
    name = toml_string(name);
  }
  // Findings point at `format`, which so stands for the header row.
  return fmt::format(
      "format = \"delimited\"\nversion = 1\nseparator = {}\nheader_row = true\ntable = [{{ name = "
      "\"row\", columns = [{}] }}]\n",
      toml_string(separator), fmt::join(names, ", "));
}

void require_to_fit(const plan::Plan& plan, const std::string& sample) {
  Objection objection(Severity::error, [](const Finding& finding) {
    return Error(fmt::format("{}:{}: {}", finding.file, finding.line,
                             finding.wording.message.text(Reveal::values)),
                 "a sample's first line must be its header row, with no title above it, and its "
                 "rows must fit that");
  });
  engine::Input input{sample, read::open_file(sample)};
  engine::Checker(plan, objection).check({&input, 1});
}

}  // namespace

WatchedSpec::WatchedSpec(std::string path, bool is_sample)
    : path_(std::move(path)), is_sample_(is_sample) {
  load();
}

std::string WatchedSpec::version_now() const {
  std::string all;
  for (const std::string& file : files_) {
    const deliver::Stamp stamp = deliver::stamp_of(file).value_or(deliver::Stamp());
    all += fmt::format("{} {} {} {}\n", file, stamp.inode, stamp.size, stamp.changed);
  }
  return deliver::digest(all);
}

std::string WatchedSpec::refresh() {
  const std::string before = version_now();
  if (plan_ && (is_sample_ || before == version_)) return {};
  // Half an extract may be a sound one, and would make sound records wait.
  for (const std::string& file : files_) {
    if (deliver::is_open_for_writing(file) == true) return file + " is being written";
  }
  const Names files = files_;
  try {
    load();
  } catch (const Error& error) {
    return fmt::format("{} has changed: {}", path_, error.what());
  }
  if (files_ != files || version_ == before) return {};
  plan_.reset();
  return path_ + " changed while it was being read";
}

void WatchedSpec::load() {
  plan_.reset();
  spec::Loading loading;
  if (is_sample_)
    loading.overlay = [layout = layout_of(path_)](const std::string&) { return layout; };
  spec::Spec spec = engine::load(path_, loading);
  if (spec.layouts.size() > 1)
    throw Error("watch takes one file at a time, but this spec has files of child rows");
  files_ = plan_.emplace(std::move(spec)).spec.files;
  version_ = version_now();
  if (is_sample_) require_to_fit(*plan_, path_);
}

}  // namespace flatproof::cli

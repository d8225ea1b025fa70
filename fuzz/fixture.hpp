// A fixture case: a small TOML file with a spec, an input, and what checking it should give.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace flatproof::fuzz {

/// A finding, as far as a case pins it. What is empty or 0 may be anything.
struct Expectation {
  std::string code;
  Severity severity = Severity::error;
  std::uint64_t line = 0;
  std::string column{};

  bool operator==(const Expectation&) const = default;
};

/// A field's text, which a case pins where a wrong one would give no finding.
struct FieldText {
  std::uint64_t line;
  std::string column;
  std::string text;

  bool operator==(const FieldText&) const = default;
};

struct Case {
  Place place = Place();
  std::string spec{};
  Names inputs{};                // one for each file of the load
  bool inputs_are_text = false;  // to be put in the layouts' encodings
  std::vector<Expectation> expected{};
  std::vector<FieldText> fields{};
  Names input_paths{};  // of those that are not inline
};

/// Nothing if the file is TOML but no case. Throws `Error` for a mistake in one.
[[nodiscard]] std::optional<Case> read_case(const std::string& path);

/// All that a case can pin of a run.
struct Observed {
  std::vector<Expectation> findings;
  std::vector<FieldText> fields;
  std::vector<std::uint64_t> by_rule;  // how often each of the plan's rules failed
};

[[nodiscard]] Observed observe(const plan::Plan& plan, const Case& fixture);

/// What differs, in words; empty if nothing does.
[[nodiscard]] Names differences(const Case& fixture, const Observed& observed);

/// A file to write: its path and its content.
using FileToWrite = std::pair<std::string, std::string>;

/// The case's file, with `expect` and `fields` as they were observed and all else as it was.
[[nodiscard]] FileToWrite updated(const Case& fixture, const Observed& observed);

/// A new case, at `path`, and beside it any input that cannot or should not be inline.
[[nodiscard]] std::vector<FileToWrite> case_files(const std::string& path, const std::string& about,
                                                  const Case& fixture, bool keeps_inputs_apart);

/// A path in `folder` that no file has yet, from some words.
[[nodiscard]] std::string fresh_path(const std::string& folder, const Names& words);

}  // namespace flatproof::fuzz

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "value/datum.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"

namespace flatproof {

enum class Severity : std::uint8_t { off, note, warning, error };

[[nodiscard]] constexpr std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 4> kNames{"off", "note", "warning", "error"};
  return kNames[std::to_underlying(severity)];
}

/// A kind of problem, with what `explain` says of it.
struct Code {
  std::string_view name;
  std::string_view summary;
  std::string_view explanation;
};

/// What is wrong, and what to do about it.
struct Wording {
  Message message;
  Message help{};
};

/// The line that a finding is on, in three pieces around the text at fault.
struct Excerpt {
  Datum before;
  Datum marked;
  Datum after;

  /// Where the layout takes a column to be, in characters of the line from 0.
  struct Column {
    std::string name;
    std::size_t begin;
    std::size_t end;
  };
  std::vector<Column> columns{};  // from left to right; of a wide row, those near the mark
};

/// One problem in the data. Numbers count from 1; 0 or an empty name means that it does not apply.
struct Finding {
  std::string_view code;
  Severity severity = Severity::error;
  std::size_t kind = 0;  // shared by like findings, such as those of one rule
  Wording wording;
  std::string file;
  std::uint64_t line = 0;
  std::uint64_t position = 0;
  std::string table;
  std::uint64_t row = 0;  // among the rows of its table
  std::string column;
  std::optional<Datum> record;
  std::optional<std::uint64_t> record_number;  // from 0, in its load
  std::optional<Datum> value;
  std::optional<Excerpt> excerpt;
  std::optional<Datum> example;  // made-up data that shows the problem
  std::string fix;               // text to put in the spec
  std::string rule;              // the id that the spec gives it
  Place spec;
  std::string_view category;  // of `send`: who found it

  /// Whether it is about a spec, and not about data.
  [[nodiscard]] bool is_in_spec() const { return file == spec.file && line == spec.line; }
};

/// How a map has fared.
struct MapCount {
  std::string name;
  std::uint64_t size = 0;
  std::uint64_t unmapped = 0;
  std::uint64_t near_misses = 0;  // of those: leading zeros, letter case or spaces explain them
};

/// A table for a reader's eyes, with values that have been masked.
struct Listing {
  std::string title;
  Names headings;
  std::vector<Names> rows{};
  std::uint64_t omitted = 0;
  bool is_appendix = false;  // it comes after the findings
};

/// Complete counts, whatever a report chose to list.
struct Summary {
  std::uint64_t files = 0;
  std::uint64_t rows = 0;
  std::uint64_t skipped = 0;  // lines that hold no row: header rows, titles, comments, empty lines
  std::uint64_t records = 0;
  std::uint64_t waiting = 0;
  std::uint64_t skipped_records = 0;
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
  std::uint64_t notes = 0;
  std::uint64_t files_held = 0;           // files with an error that makes all their records wait
  std::uint64_t totals_not_compared = 0;  // for a row that cannot be read, in the other files
  std::map<std::string_view, std::uint64_t> by_code;
  std::vector<std::uint64_t> by_kind;
  std::vector<MapCount> maps;
  std::vector<Listing> listings;

  /// What a command other than `check` adds: figures by their JSON names, and the words that end
  /// its text report.
  std::vector<std::pair<std::string_view, std::string>> figures;
  std::vector<std::pair<std::string_view, std::string>> sections;  // beside the summary, as JSON
  std::string closing;

  void count(Severity severity, std::uint64_t more) {
    if (severity == Severity::note) notes += more;
    if (severity == Severity::warning) warnings += more;
    if (severity == Severity::error) errors += more;
  }
  [[nodiscard]] std::uint64_t findings() const { return errors + warnings + notes; }
  [[nodiscard]] std::uint64_t ready() const { return records - waiting - skipped_records; }
};

/// Takes findings in order, from one thread at a time.
class FindingSink {
 public:
  virtual ~FindingSink() = default;

  /// Returns false if it has seen enough of this kind. Later ones are then counted but not built.
  virtual bool add(const Finding& finding) = 0;

  /// Excerpts cost time, and not every report shows them.
  [[nodiscard]] virtual bool wants_excerpts() const { return false; }
};

/// For a run that is wanted only for its counts, or for its rows.
class NoFindings : public FindingSink {
 public:
  bool add(const Finding& /*finding*/) override { return false; }
};

/// For a small run whose findings are looked at, and not shown.
class KeptFindings : public FindingSink {
 public:
  std::vector<Finding> all;

  bool add(const Finding& finding) override {
    all.push_back(finding);
    return true;
  }
};

}  // namespace flatproof

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/datum.hpp"
#include "value/error.hpp"

namespace flatproof {

enum class Severity : std::uint8_t { off, warning, error };

[[nodiscard]] constexpr std::string_view name_of(Severity severity) {
  if (severity == Severity::off) return "off";
  return severity == Severity::error ? "error" : "warning";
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
  std::optional<Datum> value;
  std::optional<Excerpt> excerpt;
  std::string rule;  // the id that the spec gives it
  Place spec;
};

/// Complete counts, whatever a report chose to list.
struct Summary {
  std::uint64_t files = 0;
  std::uint64_t rows = 0;
  std::uint64_t skipped = 0;  // lines that hold no row: header rows, titles, comments, empty lines
  std::uint64_t records = 0;
  std::uint64_t waiting = 0;
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
  std::uint64_t files_held = 0;  // files with an error that makes all their records wait
  std::map<std::string_view, std::uint64_t> by_code;
  std::vector<std::uint64_t> by_kind;

  [[nodiscard]] std::uint64_t ready() const { return records - waiting; }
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

}  // namespace flatproof

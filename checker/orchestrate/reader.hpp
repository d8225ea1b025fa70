#pragma once

#include <optional>
#include <vector>

#include "orchestrate/access.hpp"
#include "orchestrate/functions.hpp"
#include "read/header.hpp"

namespace flatproof::orchestrate {

/// How the reader gets one column.
struct Reading {
  spec::ColumnId column;
  Step step;
  Access access;
  bool is_implied = false;  // by a CSV Format with no expressions for the table

  /// Whether its result is meant to be the field, so that the two can be compared.
  [[nodiscard]] bool can_be_compared() const;
};

/// A part of the reader that cannot be judged.
struct Doubt {
  Place place;
  std::string message;
};

inline constexpr const char* kAdviceOnDoubts =
    "nothing that rests on it has been verified; try it on a sample";

/// A spec's `[reader]`: the user's own orchestration, for the main file.
struct Reader {
  /// Throws `Error`, unless `mistakes` keeps it.
  Reader(const spec::Spec& spec, const spec::Mistakes& mistakes);

  Place place;
  CsvFormat format;  // that is in force, which is the default if `rows` says just `asCSV()`
  spec::Framing framing;
  bool reads_csv = false;
  std::vector<std::vector<Reading>> readings;  // by table

  std::vector<Step> values;
  std::optional<Step> rows;       // the Loop's Data Set
  std::optional<Step> filter;     // and its Filter
  std::vector<Step> continue_on;  // the conditions that must hold for the load to go on

  std::vector<Doubt> doubts;

  /// Whether it says how the file as a whole is handled, and so can be held to that.
  [[nodiscard]] bool has_whole_file_steps() const {
    return rows || !continue_on.empty() || !values.empty();
  }

  /// There must be a filter.
  [[nodiscard]] Result run_filter(std::string_view line) const;
  /// Whether the loop would surely pass the line over.
  [[nodiscard]] bool filters_out(std::string_view line) const;

  /// The names that `columnValue` knows, in a file with this header row.
  [[nodiscard]] Names names(const spec::Spec& spec, const read::Header& header) const;

 private:
  void note_doubts(const Step& step, bool may_write);
};

}  // namespace flatproof::orchestrate

#pragma once

#include <string>
#include <vector>

#include "spec/column.hpp"
#include "spec/framing.hpp"
#include "value/phrase.hpp"

// A layout in the making. A doubt is a sentence for the user, and never quotes the data.
namespace flatproof::infer {

inline constexpr std::size_t kLongestMarker = 12;

[[nodiscard]] inline bool overlap(spec::Span one, spec::Span other) {
  return one.offset < other.end() && other.offset < one.end();
}

[[nodiscard]] inline bool coincide(spec::Span one, spec::Span other) {
  return one.offset == other.offset && one.width == other.width;
}

/// A row of the sample.
struct Row {
  std::uint64_t line = 0;  // 0 past the first part that was not read
  std::string units{};     // fixed width: a byte for each position; see `as_units`
  Names fields{};          // delimited
  bool follows_gap = false;

  [[nodiscard]] std::size_t width() const { return fields.empty() ? units.size() : fields.size(); }

  /// In a delimited row, a span is one field.
  [[nodiscard]] std::string_view at(spec::Span span) const {
    if (span.offset >= width()) return {};
    return fields.empty() ? std::string_view(units).substr(span.offset, span.width)
                          : std::string_view(fields[span.offset]);
  }
};

/// "line 12", if that is known.
[[nodiscard]] inline std::string where(std::uint64_t line) {
  return line > 0 ? "line " + std::to_string(line) : "a row";
}
[[nodiscard]] inline std::string where(const Row& row) { return where(row.line); }

struct Column : spec::Column {
  bool required = false;
  bool is_digits = false;  // text, since an identifier must keep its zeros
  bool is_marker = false;
  bool has_zero_dates = false;  // zeros are no date, so it is printed as text with a DATE rule
  bool is_in_total = false;     // as its figure, its addend or its code, and so not to be cut again
  std::string equals;
  std::uint32_t max_size = 0;  // that a sheet gives a delimited column; of a number, its digits
  int max_places = 0;          // of those
  std::string notes;           // of a sheet
  Names one_of;                // that those list
  Names doubts;
};

struct Table {
  std::string name{};
  std::string marker{};  // empty if it takes any row
  spec::Span marker_at{};
  bool is_filler = false;                // in a delimited file, a footer
  std::optional<std::uint32_t> label{};  // in place of a marker: the field that says "total"
  std::optional<std::uint32_t> blank{};  // or one that only its rows leave blank
  Names openings{};                      // or the first words of a footer
  std::vector<Column> columns{};
  std::vector<const Row*> rows{};
  Names doubts{};

  /// Of one column, with their padding.
  [[nodiscard]] std::vector<std::string_view> fields(spec::Span span) const {
    std::vector<std::string_view> all;
    all.reserve(rows.size());
    for (const Row* row : rows) all.push_back(row->at(span));
    return all;
  }
};

/// A part of the structure: a table, a sequence of parts, or a choice among them.
struct Part {
  /// Rows `begin` up to `end` of the sample.
  struct Stretch {
    std::size_t begin;
    std::size_t end;
  };

  std::size_t table = 0;  // if it has no parts
  std::vector<Part> parts{};
  bool is_choice = false;
  bool may_be_absent = false;
  bool repeats = false;
  std::string name{};                // of a sequence that has a closing row
  std::vector<Stretch> instances{};  // of a sequence

  [[nodiscard]] bool is_one_row() const { return parts.empty() && !repeats && !may_be_absent; }
};

/// An `[[allow]]` for what `lint` says of a draft.
struct Excuse {
  std::string code;
  std::string table;
  std::string column;
  std::string reason;
};

struct Draft {
  Draft() = default;
  Draft(const Draft&) = delete;  // its tables point into its rows
  Draft& operator=(const Draft&) = delete;
  ~Draft() = default;

  spec::Framing framing;
  std::vector<Row> rows;
  bool has_all_rows = true;
  std::vector<Table> tables;
  std::vector<Table> unseen;  // that a sheet has and the sample lacks
  Part structure;
  std::vector<Excuse> excuses;
  Names doubts;

  [[nodiscard]] bool is_fixed() const { return framing.format == spec::Format::fixed; }
};

/// As a layout of format version 1, with its doubts as comments.
[[nodiscard]] std::string to_toml(const Draft& draft);

/// The keys that say what a column's values are, such as `type = "integer", pad = "0"`.
[[nodiscard]] std::string type_keys(const Column& column, bool is_fixed);

/// `one_of = ["A", "B"]`
[[nodiscard]] std::string list_key(const Column& column);

}  // namespace flatproof::infer

// A vendor's table of fields.
#pragma once

#include <optional>

#include "infer/sample.hpp"
#include "value/finding.hpp"

namespace flatproof::infer {

/// One row of it, as it is written.
struct Entry {
  Place place;
  std::string name{};
  std::optional<std::uint32_t> start{};
  std::optional<std::uint32_t> end{};
  std::optional<std::uint32_t> length{};
  std::optional<std::uint32_t> places{};
  Names types{};  // a word, a picture or a format
  Names notes{};
  std::string values{};  // the one of them under a heading such as Valid Values
  std::string required{};
};

/// The entries of one record type.
struct Section {
  std::string title;
  std::vector<Entry> entries{};
};

struct Contents {
  std::vector<Section> sections;
  std::string titles;  // all the lines that stand alone
  Names headings;      // of its first table
  Names unused_headings;
};

/// Throws `Error` if the file has no such table.
[[nodiscard]] Contents read_contents(const Sample& file);

/// What an entry says of its values.
struct Meaning {
  Column column;
  bool has_type = false;
  bool lacks_format = false;             // it is a date, in a spelling that is not given
  bool has_point = false;                // a picture has said whether the point is written
  std::optional<std::uint32_t> width{};  // of its picture or its format
  std::uint32_t length = 0;              // as it is stated
  std::uint32_t digits = 0;              // of a type such as `Decimal(9,2)`
  bool is_packed = false;
  bool is_optional = false;  // the sheet says so
};
[[nodiscard]] Meaning meaning_of(const Entry& entry);

/// The one value that these notes give a field, if they do.
[[nodiscard]] std::string constant_in(const Names& notes);

/// All the values that its notes allow a field. Empty unless they plainly list them.
[[nodiscard]] Names values_listed_in(const Entry& entry);

/// Once a column is known in full, leaves out a list that it should not have.
void settle_list(Column& column, bool is_fixed);

struct Sheet {
  std::vector<Table> tables;                   // with no rows; a name may be empty
  std::vector<std::vector<Meaning>> meanings;  // by table and column
  bool has_widths = false;
  bool has_only_lengths = false;
  std::string separator;  // if it names one
  bool has_header_row = false;
  Names doubts;

  /// Of all its columns.
  [[nodiscard]] Names names() const;
};

/// Settles what the sheet's figures mean, and adds a finding for each that contradicts another.
[[nodiscard]] Sheet read_sheet(const Sample& file, std::vector<Finding>& conflicts);

[[nodiscard]] Finding conflict(const Place& place, const std::string& message, std::string help);

/// Says which of a table's columns is its marker.
void mark(Table& table, bool is_fixed);

/// Gives `equals` to the columns of a trailer that, by their notes, repeat their header's.
void find_echoes(Draft& draft, const Part& sequence);

void draft_from_sheet(const Sheet& sheet, Draft& draft);

/// Fixed width, if the sample's rows are as long as the sheet makes them.
[[nodiscard]] std::optional<spec::Format> format_for(const Sheet& sheet, const Names& windows);

/// Deals the rows out by the sheet's markers. False unless those account for all of them.
[[nodiscard]] bool find_tables(const Sheet& sheet, Draft& draft);

/// Puts the sheet's names and columns in place of those that the sample suggests.
void fit_sheet(const Sheet& sheet, Draft& draft, std::vector<Finding>& conflicts);

}  // namespace flatproof::infer

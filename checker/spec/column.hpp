#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "spec/node.hpp"
#include "value/date.hpp"
#include "value/datum.hpp"
#include "value/error.hpp"
#include "value/number.hpp"

namespace flatproof::spec {

using TableId = std::uint32_t;   // index into `Spec::tables`
using ColumnId = std::uint32_t;  // see `Table::column`
using GroupId = std::uint32_t;   // index into `Structure::groups`

/// The ids of a table's derived columns start here, so that no loop over its fields meets one.
inline constexpr ColumnId kFirstDerived = 1U << 15U;
[[nodiscard]] constexpr bool is_derived(ColumnId id) { return id >= kFirstDerived; }

enum class ColumnType : std::uint8_t { text, integer, decimal, date, datetime, boolean };

/// Which side of a fixed-width field holds padding spaces.
enum class Padding : std::uint8_t { after, before, both, none };

/// Where a fixed-width column lies, in the layout's units.
struct Span {
  std::uint32_t offset = 0;  // from 0; a vendor's sheet says `offset + 1`
  std::uint32_t width = 0;

  [[nodiscard]] std::uint32_t end() const { return offset + width; }
};

struct Column {
  std::string name;
  std::string heading;  // its name in a header row or a JSON object
  Place place;
  ColumnType type = ColumnType::text;
  NumberFormat number;
  std::optional<DateFormat> date;  // a datetime without one is ISO 8601
  Span span;
  Padding padding = Padding::after;
  bool sensitive = false;
  bool truncates = false;   // `convert` may cut what does not fit
  bool takes_rest = false;  // the last field of a delimited row, separators and all

  /// It belongs to the table that this one is derived from, and only holds that column's id here.
  bool absent = false;

  KeyPlaces keys;

  [[nodiscard]] bool is_number() const {
    return type == ColumnType::integer || type == ColumnType::decimal;
  }
  [[nodiscard]] bool has_time() const {
    return type == ColumnType::datetime || (date && date->has_time());
  }
};

struct DerivedColumn : Column {
  std::uint32_t derivation = 0;  // index into `Spec::derivations`
  std::uint32_t part = 0;        // which of its columns
};

/// One value of one row, as rules see it.
struct Field {
  const Column* column;
  std::string_view text;
  bool readable = true;  // false in a malformed row, and where it cannot be derived
  bool is_miss = false;  // derived, but its key has no entry or its expression fails

  [[nodiscard]] Datum datum() const { return {text, column->sensitive}; }
};

}  // namespace flatproof::spec

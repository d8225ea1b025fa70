#pragma once

#include <cstdint>
#include <tuple>

#include "plan/plan.hpp"

namespace flatproof::engine {

/// A finding before it has words: cheap to make, to sort and to count.
struct Fault {
  /// In the order in which those of one row are reported.
  enum class Kind : std::uint8_t {
    unknown_row,     // `subject` is the state of the structure before it
    unexpected_row,  // likewise, and `detail` is its table
    malformed,
    diagnosed,  // `subject` is its diagnosis in the batch
    blank_key,  // `subject` is the column
    duplicate,  // `detail` is the line of the first
    missing_row,
    rule,          // `subject` is the rule; for UNIQUE, `detail` is the line of the first
    disagrees,     // `subject` is the column, and `detail` the record
    bad_embedded,  // `subject` is the table whose rows it should hold
    misread,       // `subject` is the reading of its table, and `detail` its index in the batch
    misfit,        // `subject` is the column, and `detail` its index in the batch
    pending,       // not yet a fault: `subject` is a rule to judge when the row's group closes
  };

  std::uint32_t row;
  Kind kind;
  std::uint32_t subject = 0;
  std::uint64_t detail = 0;

  // For a row inside `row`: its table, and its index among that table's rows in the batch.
  std::uint32_t inner_table = plan::kNone;
  std::uint32_t inner_row = 0;

  /// In the order of a report.
  std::weak_ordering operator<=>(const Fault& other) const {
    const auto order = [](const Fault& fault) {
      return std::tuple(fault.inner_table + 1, fault.inner_row, fault.kind, fault.subject);
    };
    return row != other.row ? row <=> other.row : order(*this) <=> order(other);
  }
  bool operator==(const Fault& other) const { return std::is_eq(*this <=> other); }
};

}  // namespace flatproof::engine

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "checks/check.hpp"
#include "plan/plan.hpp"

namespace flatproof::engine {

/// Bytes of a row as it is written.
struct ByteRange {
  std::size_t begin;
  std::size_t end;
};

/// Why a row fails. It stands in for all that row's symptoms.
struct Diagnosis {
  const Code* code;
  Wording wording;
  Place spec;
  ByteRange at{0, 0};
  std::optional<spec::ColumnId> column{};
  bool swallows_rows = false;  // the row is really several, so counts are in doubt too
  bool is_of_file = false;     // said once, however many rows share it
};

/// What a file's first rows show to be true of all of it. Each is said once, not once a row.
struct Survey {
  struct Table {
    std::optional<Diagnosis> shift;            // no row of the table can be trusted
    std::optional<std::uint32_t> wrong_width;  // that every row has
    bool in_doubt = false;                     // through the shift of another table
    std::size_t clean_rows = 0;
  };

  std::vector<Table> tables;
  std::vector<std::optional<checks::Habit>> habits;  // by rule
  bool trims_rows = false;
};

}  // namespace flatproof::engine

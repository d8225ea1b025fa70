#pragma once

#include <optional>

#include "plan/table_logic.hpp"
#include "write/row.hpp"

namespace flatproof::analyze {

/// One spec's side of a table that two specs have.
struct Side {
  const plan::Plan& plan;
  plan::TableLogic& logic;
};

struct Counterexample {
  enum class Status : std::uint8_t {
    none,       // proved
    undecided,  // a row could show it, but none was found that does
    presumed,   // it takes several rows, and nothing is known to stand in the way
    confirmed,  // by the engine's own tests
  };

  Status status;
  write::Row row{};                       // if confirmed; as the accepting side has it
  std::vector<spec::ColumnId> columns{};  // of the row, that make the difference
};

/// Looks for a row that fails `demand` of one side, and passes all the other side's rules that are
/// at least as severe as `level`.
[[nodiscard]] Counterexample find_counterexample(const Side& rejecting, const plan::Demand& demand,
                                                 const Side& accepting, Severity level);

}  // namespace flatproof::analyze

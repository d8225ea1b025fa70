#pragma once

#include <functional>

#include "generate/workshop.hpp"

namespace flatproof::generate {

/// A rule with totals that fails for a finished group or record.
struct Imbalance {
  const plan::Rule& rule;
  PlacedRow& subject;                              // the row that the rule is on
  std::vector<PlacedRow*> rows;                    // that may be changed
  std::function<const compose::Totals&()> totals;  // as they now stand
};

/// Changes an amount, or a field of the subject, so that the rule holds. Returns whether it does.
bool balance(Workshop& workshop, compose::Assembler& assembler, const Imbalance& imbalance,
             Random& random);

}  // namespace flatproof::generate

// A draft must pass its own sample, and `lint`. These take out of it what does not, and say so.
#pragma once

#include "infer/sample.hpp"
#include "infer/tally.hpp"
#include "value/finding.hpp"

namespace flatproof::infer {

/// The first of a table's rows whose field is not of the column's type.
[[nodiscard]] const Row* first_misfit(const Table& table, const Column& column);

/// Drops each type and each `required` that a row of the draft fails.
void drop_misfits(Draft& draft, std::vector<Finding>& conflicts);

struct Proof {
  std::vector<Finding> errors;  // the first of each kind that nothing could be done about
  std::vector<Tally> census;    // by table, unless the draft has all the rows
};

/// Checks the whole sample, and drops from the draft whatever fails.
[[nodiscard]] Proof prove(Draft& draft, const Sample& sample, unsigned threads,
                          std::vector<Finding>& conflicts);

/// Allows each warning of `lint`, with its message as the doubt.
void excuse_lints(Draft& draft);

}  // namespace flatproof::infer

#pragma once

#include "engine/work.hpp"

// The stage that runs on all cores: everything that a typed batch can be asked by itself.
namespace flatproof::engine {

/// Finds malformed rows, and runs the rules on single rows.
void find_symptoms(Work& work);

/// After that: adds the batch's other faults, and leaves its keys and its shares of totals for the
/// merge.
void inspect(Work& work);

/// Cuts the rows of a table out of the rows of its host.
void read_embedded_rows(Work& work, TableId id);

/// Fills `stretches.totals` from `stretches.starts`.
void add_up(Work& work, const plan::Extent& extent, Stretches& stretches);

/// Adds a pending fault for each row that a rule with totals may fail.
void screen_group_rule(Work& work, plan::RuleId id);

void gather_unique_keys(Work& work, plan::RuleId id, KeyList& list);

/// Fills `record_keys`, `record_stretches` and `record_values`.
void gather_record_keys(Work& work);

/// Stands for a value that cannot be relied on. No field equals it, since it is not UTF-8.
inline constexpr std::string_view kUnreadable = "\xFF";

/// The child rows in one of the runs of `work.record_keys`.
[[nodiscard]] std::vector<std::uint32_t> rows_of_run(const Work& work, std::size_t run);

}  // namespace flatproof::engine

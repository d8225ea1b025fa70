#pragma once

#include <optional>
#include <span>

#include "engine/diagnosis.hpp"
#include "engine/trial.hpp"
#include "engine/work.hpp"

// From symptoms to causes. Each function tries a bounded number of repairs on one failed row.
namespace flatproof::engine {

/// Replaces the faults of each row that a repair explains by one for the cause, and marks the row
/// unsound. Returns whether any of them had been sound.
bool diagnose(Work& work);

/// Whether a row that has its table's shape is misread all the same.
[[nodiscard]] bool is_misread(const RowView& row);

/// `OFF_BY_ONE`, in one fixed-width row.
[[nodiscard]] std::optional<Diagnosis> find_shift(const RowView& row, Trials& trials);

/// `OFF_BY_ONE` in the layout: one shift that repairs all these rows of a table.
[[nodiscard]] std::optional<Diagnosis> find_common_shift(const TypedBatch& typed,
                                                         std::span<const std::uint32_t> rows,
                                                         Trials& trials, bool& moves_all_columns);

/// Whether the spacing of a fixed-width row's text suggests that it has moved.
[[nodiscard]] bool looks_shifted(const RowView& row);

/// `ESCAPE_MISREAD`, by reading the row with another escape, or with no quotes.
[[nodiscard]] std::optional<Diagnosis> find_misread_escape(const RowView& row, Trials& trials);
[[nodiscard]] std::optional<Diagnosis> find_misread_quote(const RowView& row, Trials& trials);

/// `COLLAPSED_FIELD`, by putting empty fields back.
[[nodiscard]] std::optional<Diagnosis> find_collapse(const RowView& row, Trials& trials);

inline constexpr std::size_t kSampleSize = 48U << 10U;

/// Looks at that much of the start of a file, which is left unread.
[[nodiscard]] Survey survey(const File& file, read::Input& text);

/// The same, from a sample whose symptoms have been found.
[[nodiscard]] Survey survey(Work& work);

}  // namespace flatproof::engine

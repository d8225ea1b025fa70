#pragma once

#include "engine/locate.hpp"

// The words for what is wrong with a row as a whole.
namespace flatproof::engine {

[[nodiscard]] const Code& code_of_malformed(const RowView& row);
void describe_malformed(const RowView& row, const Locator& locator, Finding& finding);

void describe_diagnosis(const RowView& row, const Diagnosis& diagnosis, const Locator& locator,
                        Finding& finding);

/// Whether a row that is not UTF-8 has only bytes that are usual in Western European text.
[[nodiscard]] bool looks_like_windows_1252(const RowView& row);

/// For a fixed-width row of no table: spaces before the marker of one that can follow `state`.
[[nodiscard]] std::optional<Diagnosis> find_shifted_marker(const RowView& row,
                                                           spec::Structure::StateId state);

/// The row should hold rows of `inner`, and they cannot be read.
void describe_embedded(const RowView& row, const spec::Table& inner, const Locator& locator,
                       Finding& finding);

/// `table` is the one whose marker it has, if any; `state` is where the structure stood before it.
void describe_misplaced(const RowView& row, std::optional<TableId> table,
                        spec::Structure::StateId state, Finding& finding);

/// Says which rows would have let the file end.
[[nodiscard]] Wording describe_truncation(const File& file, spec::Structure::StateId state,
                                          bool ends_mid_row);

}  // namespace flatproof::engine

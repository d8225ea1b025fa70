#pragma once

#include <cstdint>
#include <optional>

#include "engine/typed_batch.hpp"

namespace flatproof::engine {

/// Whether a table's fields must be dealt out to its columns.
[[nodiscard]] bool is_regrouped(const File& file, const spec::Table& table);

/// Whether a row is as wide as those of `table`: the first test of its shape, and a quick one.
[[nodiscard]] bool has_width_of(const File& file, const read::Row& row, const spec::Table& table);

/// Whether any row of the table that has its width and no damage is sound as it stands.
[[nodiscard]] bool width_suffices(const File& file, const spec::Table& table);

/// Whether a typed row is sound. Where its fields must be regrouped to match its columns, as for a
/// last column that takes the rest, this rewrites them.
[[nodiscard]] bool settle_shape(TypedBatch& typed, std::uint32_t index);

/// Whether a fixed-width row differs from its table's length only in spaces at its end.
[[nodiscard]] bool is_trimmed(const File& file, const read::Batch& batch, const read::Row& row,
                              const spec::Table& table);

/// The column of a fixed-width row that starts or ends inside a character, if one does.
[[nodiscard]] std::optional<ColumnId> column_cutting_a_character(const read::Batch& batch,
                                                                 const read::Row& row,
                                                                 const spec::Table& table);

/// The first unit past the table's length that is not a space, if there is one.
[[nodiscard]] std::optional<std::uint32_t> first_surplus_unit(const read::Batch& batch,
                                                              const read::Row& row,
                                                              const spec::Table& table);

}  // namespace flatproof::engine

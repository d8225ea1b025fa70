#pragma once

#include "engine/work.hpp"
#include "write/row.hpp"

namespace flatproof::compose {

/// A row that the engine has read, with its inner rows and its text as written.
[[nodiscard]] write::Row copy_row(const engine::Work& work, std::uint32_t index);

/// The line end that follows a row of a batch; nothing at the end of a file that lacks one.
[[nodiscard]] std::optional<std::string> line_end_after(const engine::Work& work,
                                                        std::uint32_t index);

}  // namespace flatproof::compose

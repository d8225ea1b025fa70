#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "compose/row_stream.hpp"
#include "engine/checker.hpp"

namespace flatproof::compose {

/// Where one file's records go.
struct Destinations {
  ByteSink ready;
  ByteSink waiting;
};

/// Watches a load being read a second time, and deals its records out by the first time's verdicts.
/// Rows keep their text. Each side gets the headers and trailers around its own records, with
/// counts, totals and row numbers put right.
///
/// If the whole load waits, nothing goes to that side: see `keep_whole`.
[[nodiscard]] std::unique_ptr<engine::Observer> splitter(engine::Verdicts verdicts,
                                                         std::vector<Destinations> by_layout);

/// For a load that waits as a whole. It goes there byte for byte: a right trailer would hide what
/// it lost.
void keep_whole(std::span<engine::Input> load, std::span<const Destinations> by_layout);

}  // namespace flatproof::compose

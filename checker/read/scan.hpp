#pragma once

#include <cstdint>

#include "read/batch.hpp"
#include "spec/framing.hpp"

namespace flatproof::read {

/// Whether the scanner knows this framing: a row a line, and a separator of one byte or none.
[[nodiscard]] bool can_scan(const spec::Framing& framing);

/// Appends the simple rows from `batch.framed` on, 64 bytes at a time, and moves `framed` and
/// `lines` past them. It stops at the end of the text or at the first row that is not simple: one
/// with an escape, a stray quote, or a line end inside quotes.
void scan_rows(Batch& batch, const spec::Framing& framing);

}  // namespace flatproof::read

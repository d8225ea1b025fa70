#pragma once

#include "read/batch.hpp"
#include "spec/framing.hpp"

namespace flatproof::read {

/// Finds the rows in a batch's text, taking it to start at the start of one. Needs nothing from
/// other batches, so any thread may do it.
void frame(Batch& batch, const spec::Framing& framing);

/// The same rows by the plain reader alone: the twin that tests hold `frame` to.
void frame_plainly(Batch& batch, const spec::Framing& framing);

/// Whether a row has nothing in it: it is blank, or only separators.
[[nodiscard]] bool is_empty(const PlainRow& row, std::string_view text);

}  // namespace flatproof::read

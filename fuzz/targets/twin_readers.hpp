// The two readers that must agree. Each gives all that later stages can learn of a text's rows.
#pragma once

#include <string>
#include <vector>

#include "read/batch.hpp"

namespace flatproof::targets {

[[nodiscard]] std::string read_plainly(std::string_view text, const spec::Framing& framing);
[[nodiscard]] std::string read_in_chunks(std::string_view text, const spec::Framing& framing,
                                         std::size_t size, bool looks_ahead);

/// One for each way of reading, made of the characters `, " \ # a` and white space.
[[nodiscard]] std::vector<spec::Framing> framings();

/// Makes the text the whole of a file.
void fill(read::Batch& batch, std::string_view text);

}  // namespace flatproof::targets

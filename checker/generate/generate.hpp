#pragma once

#include <memory>

#include "compose/document.hpp"
#include "generate/workshop.hpp"

namespace flatproof::generate {

// Both make files with no finding, of about `rows` rows in records: exactly so many, unless a
// record or a group needs more to be whole. Both throw `Error` if they find no way.

[[nodiscard]] compose::Load generate_load(Workshop& workshop, std::uint64_t rows, Random& random);

/// The bytes of a spec's one file, made as they are read. It holds a few hundred rows at a time,
/// unless a header states a total of the rows after it.
[[nodiscard]] std::unique_ptr<read::Source> generate_stream(Workshop& workshop, std::uint64_t rows,
                                                            Random& random);

}  // namespace flatproof::generate

#pragma once

#include "infer/draft.hpp"

namespace flatproof::infer {

[[nodiscard]] spec::Framing as_fixed(spec::Framing framing);

/// Settles whether a sample is fixed-width or delimited, and then its units or its separator, quote
/// and escape. With `format` given, only the latter.
void find_dialect(const Names& windows, std::optional<spec::Format> format, Draft& draft);

}  // namespace flatproof::infer

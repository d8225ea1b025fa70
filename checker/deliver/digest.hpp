#pragma once

#include <string>
#include <string_view>

#include "read/source.hpp"

namespace flatproof::deliver {

/// The first 128 bits of SHA-256, in hexadecimal. Ledgers store these, so it can never change.
[[nodiscard]] std::string digest(std::string_view bytes);

/// Of all that is left of a source, in flat memory. It is not the `digest` of those bytes.
[[nodiscard]] std::string digest(read::Source& source);

}  // namespace flatproof::deliver

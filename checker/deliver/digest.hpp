#pragma once

#include <string>
#include <string_view>

namespace flatproof::deliver {

/// The first 128 bits of SHA-256, in hexadecimal. Ledgers store these, so it can never change.
[[nodiscard]] std::string digest(std::string_view bytes);

}  // namespace flatproof::deliver

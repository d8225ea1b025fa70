#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "read/source.hpp"

namespace flatproof::read {

/// The UTF-8 of `raw`, which must outlive it. Bytes that mean nothing in the encoding become 0xFF,
/// so that their row fails as invalid UTF-8 does.
[[nodiscard]] std::unique_ptr<Source> decode(Input& raw, const std::string& encoding);

/// The bytes that a character takes in an encoding. Throws `Error` where that depends on its
/// neighbours, as it does in encodings with shift codes.
[[nodiscard]] std::uint32_t encoded_size(std::string_view character, const std::string& encoding);

}  // namespace flatproof::read

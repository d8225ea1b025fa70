#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "read/source.hpp"

namespace flatproof::read {

/// The UTF-8 of `raw`, which must outlive it. Bytes that mean nothing in the encoding become 0xFF,
/// so that their row fails as invalid UTF-8 does.
[[nodiscard]] std::unique_ptr<Source> decode(Input& raw, const std::string& encoding);

/// Turns UTF-8 into an encoding, a piece of whole characters at a time. Throws `Error` for a
/// character that the encoding lacks.
using Encoder = std::function<std::string(std::string_view text)>;
[[nodiscard]] Encoder encoder(const std::string& encoding);

/// Whether it also comes back the same: in Shift JIS, a backslash does not.
[[nodiscard]] bool can_encode(std::string_view text, const std::string& encoding);

/// In UTF-8, all that an encoding has from U+00A0 to U+D7FF.
[[nodiscard]] std::string characters_beyond_ascii(const std::string& encoding);

/// The bytes that a character takes in an encoding. Throws `Error` where that depends on its
/// neighbours, as it does in encodings with shift codes.
[[nodiscard]] std::uint32_t encoded_size(std::string_view character, const std::string& encoding);

}  // namespace flatproof::read

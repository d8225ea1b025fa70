#pragma once

#include <optional>
#include <string>

namespace flatproof::deliver {

/// Whether any program has the file open for writing. Nothing where the kernel will not say: for
/// another user's file, or on a network share.
[[nodiscard]] std::optional<bool> is_open_for_writing(const std::string& path);

}  // namespace flatproof::deliver

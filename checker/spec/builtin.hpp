#pragma once

#include <span>
#include <string_view>

namespace flatproof::spec {

struct BuiltinLayout {
  std::string_view name;
  std::string_view source;
};

/// The files of `layouts/` that the build compiles in.
[[nodiscard]] std::span<const BuiltinLayout> builtin_layouts();

}  // namespace flatproof::spec

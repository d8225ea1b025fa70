#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace flatproof::deliver {

/// What a file system says of a file. Times are nanoseconds since 1970.
struct Stamp {
  std::int64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;  // which a rename moves too, and no program can set

  bool operator==(const Stamp&) const = default;
};

/// Nothing unless the path leads to a plain file.
[[nodiscard]] std::optional<Stamp> stamp_of(const std::string& path);

[[nodiscard]] std::int64_t nanoseconds_now();

inline constexpr std::int64_t kSecond = 1'000'000'000;

}  // namespace flatproof::deliver

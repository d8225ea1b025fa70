#include "deliver/stamp.hpp"

#include <sys/stat.h>

#include <chrono>

namespace flatproof::deliver {

std::optional<Stamp> stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const auto nanoseconds = [](const timespec& time) {
    return time.tv_sec * kSecond + time.tv_nsec;
  };
  return Stamp{static_cast<std::int64_t>(status.st_ino), status.st_size,
               nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

std::int64_t nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace flatproof::deliver

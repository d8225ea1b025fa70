#include "deliver/writers.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

// A read lease is refused just when a file has a writer; see fcntl(2).
namespace flatproof::deliver {
namespace {

/// These know only of this machine's writers, and may refuse a lease for reasons of their own.
bool is_remote(int descriptor) {
  constexpr std::array<unsigned long, 5> kKinds{NFS_SUPER_MAGIC, SMB_SUPER_MAGIC, CIFS_SUPER_MAGIC,
                                                SMB2_SUPER_MAGIC, FUSE_SUPER_MAGIC};
  struct statfs system{};
  return fstatfs(descriptor, &system) != 0 ||
         std::ranges::contains(kKinds, static_cast<unsigned long>(system.f_type));
}

}  // namespace

std::optional<bool> is_open_for_writing(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::optional<bool> answer;
  // A writer who comes while the lease is held raises a signal, so it is one that does no harm.
  if (!is_remote(descriptor) && fcntl(descriptor, F_SETSIG, SIGURG) == 0) {
    const bool is_granted = fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0;
    if (is_granted || errno == EAGAIN) answer = !is_granted;
  }
  close(descriptor);
  return answer;
}

}  // namespace flatproof::deliver

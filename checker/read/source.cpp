#include "read/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include <fmt/core.h>

#include "value/bytes.hpp"
#include "value/error.hpp"

namespace flatproof::read {
namespace {

class File : public Source {
 public:
  File(const std::string& path, std::uint64_t offset)
      : path_(path), descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0 || fstat(descriptor_, &at_open_) != 0) fail();
    if (offset > 0 && lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) fail();
  }
  ~File() override { close(descriptor_); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const ssize_t size = ::read(descriptor_, &buffer[filled], buffer.size() - filled);
      if (size < 0 && errno != EINTR) fail();
      if (size == 0) {
        require_unchanged();
        break;
      }
      if (size > 0) filled += static_cast<std::size_t>(size);
    }
    return filled;
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override {
    return S_ISREG(at_open_.st_mode) ? std::optional(at_open_.st_size) : std::nullopt;
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
  }

  void require_unchanged() const {
    struct stat now{};
    if (!S_ISREG(at_open_.st_mode) || fstat(descriptor_, &now) != 0) return;
    if (now.st_size != at_open_.st_size || now.st_mtim.tv_sec != at_open_.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != at_open_.st_mtim.tv_nsec) {
      throw Error(fmt::format("{} changed while it was being read", path_),
                  "check it again once it has finished arriving");
    }
  }

  std::string path_;
  int descriptor_;
  struct stat at_open_{};
};

class Memory : public Source {
 public:
  explicit Memory(std::string_view bytes) : rest_(bytes), size_(bytes.size()) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(size);
    return size;
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

 private:
  std::string_view rest_;
  std::uint64_t size_;
};

}  // namespace

std::unique_ptr<Source> open_file(const std::string& path, std::uint64_t offset) {
  return std::make_unique<File>(path, offset);
}

std::unique_ptr<Source> open_memory(std::string_view bytes) {
  return std::make_unique<Memory>(bytes);
}

std::size_t Input::fetch(std::span<char> buffer) {
  if (ended_ || buffer.empty()) return 0;
  const std::size_t size = source_->read(buffer);
  fetched_ += size;
  ended_ = size < buffer.size();
  return size;
}

void for_each_piece(Source& source, const std::function<void(std::string_view)>& take) {
  RawVector<char> piece(256U << 10U);
  for (std::size_t size = piece.size(); size == piece.size();) {
    size = source.read(piece);
    take({piece.data(), size});
  }
}

std::string read_all(Source& source) {
  std::string bytes;
  for_each_piece(source, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string_view Input::peek(std::size_t size) {
  if (ahead_.size() - start_ < size && !ended_) {
    ahead_.erase(0, std::exchange(start_, 0));
    const std::size_t held = ahead_.size();
    ahead_.resize(size);
    ahead_.resize(held + fetch(std::span(ahead_).subspan(held)));
  }
  return std::string_view(ahead_).substr(start_, size);
}

std::size_t Input::read(std::span<char> buffer) {
  const std::size_t held = ahead_.copy(buffer.data(), buffer.size(), start_);
  start_ += held;
  return held + fetch(buffer.subspan(held));
}

}  // namespace flatproof::read

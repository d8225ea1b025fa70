#include "read/spill.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "value/error.hpp"

namespace flatproof::read {
namespace {

constexpr const char* kName = "a temporary file";

[[noreturn]] void fail(std::string_view verb, const std::string& name) {
  throw Error(fmt::format("cannot {} {}: {}", verb, name, std::generic_category().message(errno)));
}

class Range : public Source {
 public:
  Range(int descriptor, std::uint64_t offset, std::uint64_t size)
      : descriptor_(descriptor), at_(offset), end_(offset + size), size_(size) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t wanted = std::min<std::uint64_t>(buffer.size(), end_ - at_);
    if (pread(descriptor_, buffer.data(), wanted, static_cast<off_t>(at_)) !=
        static_cast<ssize_t>(wanted))
      fail("read", kName);
    at_ += wanted;
    return wanted;
  }

  [[nodiscard]] std::optional<std::uint64_t> size() const override { return size_; }

 private:
  int descriptor_;
  std::uint64_t at_;
  std::uint64_t end_;
  std::uint64_t size_;
};

}  // namespace

void write_all(int descriptor, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) fail("write", name);
    if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
  }
}

int open_nameless_file() {
  std::error_code left_to_open;
  std::string path = std::filesystem::temp_directory_path(left_to_open) / "flatproof-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail("write", path);
  unlink(path.c_str());
  return descriptor;
}

Spill::Spill() : descriptor_(open_nameless_file()) {}

Spill::~Spill() { close(descriptor_); }

void Spill::append(std::string_view bytes) {
  write_all(descriptor_, bytes, kName);
  size_ += bytes.size();
}

void Spill::append(Source& source) {
  for_each_piece(source, [&](std::string_view piece) { append(piece); });
}

std::unique_ptr<Source> Spill::open(std::uint64_t offset, std::uint64_t size) const {
  return std::make_unique<Range>(descriptor_, offset, size);
}

}  // namespace flatproof::read

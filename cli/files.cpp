#include "cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "read/source.hpp"

namespace flatproof::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferSize = 64U << 10U;

[[noreturn]] void fail(const std::string& name) {
  throw Error(fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
}

class Descriptor : public reports::Output {
 public:
  Descriptor(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  void write(std::string_view text) override {
    if (buffer_.size() + text.size() > kBufferSize) Descriptor::commit();
    if (text.size() > kBufferSize) return write_now(text);
    buffer_ += text;
  }

  void commit() override {
    write_now(buffer_);
    buffer_.clear();
  }

  [[nodiscard]] bool is_terminal() const override { return isatty(descriptor_) != 0; }

 protected:
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void write_now(std::string_view text) {
    while (!text.empty()) {
      const ssize_t size = ::write(descriptor_, text.data(), text.size());
      if (size < 0 && errno != EINTR) fail(name_);
      if (size > 0) text.remove_prefix(static_cast<std::size_t>(size));
    }
  }

  int descriptor_;
  std::string name_;
  std::string buffer_;
};

/// Written under another name and then renamed; but a device or a pipe is written in place.
class File : public Descriptor {
 public:
  File(int descriptor, std::string name, std::string temporary, std::string target)
      : Descriptor(descriptor, std::move(name)),
        temporary_(std::move(temporary)),
        target_(std::move(target)) {}

  ~File() override {
    close(descriptor());
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  void commit() override {
    Descriptor::commit();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(name());
    temporary_.clear();
  }

  std::string draft() override {
    Descriptor::commit();
    return temporary_;
  }

 private:
  std::string temporary_;
  std::string target_;
};

class Spool : public Descriptor {
 public:
  Spool(int descriptor, reports::Output& destination)
      : Descriptor(descriptor, "a temporary file"), destination_(destination) {}
  ~Spool() override { close(descriptor()); }
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  void commit() override {
    for_each_piece(*read::open_file(Spool::draft()),
                   [&](std::string_view piece) { destination_.write(piece); });
    destination_.commit();
  }

  std::string draft() override {
    Descriptor::commit();
    return fmt::format("/proc/self/fd/{}", descriptor());
  }

 private:
  reports::Output& destination_;
};

void refuse_overwriting_input(const Job& job, Names inputs) {
  inputs.insert(inputs.end(), job.files.begin(), job.files.end());
  std::error_code missing;
  const fs::path output = fs::weakly_canonical(fs::absolute(job.output), missing);
  for (const std::string& input : inputs) {
    if (fs::equivalent(input == "-" ? "/dev/stdin" : input, job.output, missing) ||
        (!input.empty() && fs::weakly_canonical(fs::absolute(input), missing) == output)) {
      throw Error(
          fmt::format("the output would overwrite {}, which this job also uses", job.output));
    }
  }
}

}  // namespace

std::unique_ptr<reports::Output> open_descriptor(int descriptor, std::string name) {
  return std::make_unique<Descriptor>(descriptor, std::move(name));
}

std::unique_ptr<reports::Output> open_spool(reports::Output& destination) {
  std::error_code left_to_open;
  std::string path = fs::temp_directory_path(left_to_open) / "flatproof-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail(path);
  unlink(path.c_str());
  return std::make_unique<Spool>(descriptor, destination);
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code left_to_open;
  fs::create_directories(fs::path(path).parent_path(), left_to_open);
  Job job;
  job.output = path;
  const auto file = open_output(job, {});
  file->write(content);
  file->commit();
}

void require_plain_files(const Names& paths, std::string_view why) {
  for (const std::string& path : paths) {
    std::error_code left_to_open;
    if (path == "-" || fs::is_other(path, left_to_open))
      throw Error(fmt::format("{}, so it cannot come through a pipe", why));
  }
}

std::unique_ptr<reports::Output> open_output(const Job& job, const Names& inputs) {
  if (job.output.empty() || job.output == "-") return nullptr;
  struct stat existing {};
  const bool exists = stat(job.output.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    const int descriptor = open(job.output.c_str(), O_WRONLY);
    if (descriptor < 0) fail(job.output);
    return std::make_unique<File>(descriptor, job.output, "", "");
  }
  refuse_overwriting_input(job, inputs);

  // Through a link, so that the link stays; and no more readable than the file that it replaces.
  const fs::path target = exists ? fs::canonical(job.output) : fs::path(job.output);
  const fs::path temporary =
      target.parent_path() / fmt::format(".{}.{}.part", target.filename().string(), getpid());
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL,
                              exists ? existing.st_mode & 0777U : 0666U);
  if (descriptor < 0) fail(job.output);
  return std::make_unique<File>(descriptor, job.output, temporary.string(), target.string());
}

}  // namespace flatproof::cli

#include "cli/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>

#include "read/spill.hpp"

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
    if (text.size() > kBufferSize) return read::write_all(descriptor_, text, name_);
    buffer_ += text;
  }

  void commit() override {
    read::write_all(descriptor_, buffer_, name_);
    buffer_.clear();
  }

  [[nodiscard]] bool is_terminal() const override { return isatty(descriptor_) != 0; }

 protected:
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  int descriptor_;
  std::string name_;
  std::string buffer_;
};

/// A descriptor that is closed with this.
class File : public Descriptor {
 public:
  using Descriptor::Descriptor;
  ~File() override { close(descriptor()); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
};

/// A file that can be read back before it is committed.
class DraftFile : public File {
 public:
  using File::File;

  /// The path leads to the file even if that has no name.
  std::string draft() final {
    Descriptor::commit();
    return fmt::format("/proc/self/fd/{}", descriptor());
  }
};

/// Takes its target's place at `commit`. Until then it has no name, so that not even a kill leaves
/// it behind; or, where the file system cannot do that, a hidden one.
class Replacement : public DraftFile {
 public:
  Replacement(int descriptor, std::string name, std::string temporary, bool has_name,
              std::string target)
      : DraftFile(descriptor, std::move(name)),
        temporary_(std::move(temporary)),
        has_name_(has_name),
        target_(std::move(target)) {}
  ~Replacement() override {
    if (has_name_) unlink(temporary_.c_str());
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  void commit() override {
    const std::string path = draft();
    if (!has_name_ &&
        linkat(AT_FDCWD, path.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail(name());
    has_name_ = std::rename(temporary_.c_str(), target_.c_str()) != 0;
    if (has_name_) fail(name());
  }

 private:
  std::string temporary_;
  bool has_name_;
  std::string target_;
};

class Spool : public DraftFile {
 public:
  Spool(int descriptor, reports::Output& destination)
      : DraftFile(descriptor, "a temporary file"), destination_(destination) {}

  void commit() override {
    for_each_piece(*read::open_file(draft()),
                   [&](std::string_view piece) { destination_.write(piece); });
    destination_.commit();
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

std::unique_ptr<reports::Output> open_to_append(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) fail(path);
  return std::make_unique<File>(descriptor, path);
}

std::unique_ptr<reports::Output> open_spool(reports::Output& destination) {
  return std::make_unique<Spool>(read::open_nameless_file(), destination);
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
  struct stat existing{};
  const bool exists = stat(job.output.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    const int descriptor = open(job.output.c_str(), O_WRONLY);
    if (descriptor < 0) fail(job.output);
    return std::make_unique<File>(descriptor, job.output);
  }
  refuse_overwriting_input(job, inputs);
  // As with `/dev/stdout` under `>>`: replacing that file would lose all else that is written to
  // it.
  for (const int own : {STDOUT_FILENO, STDERR_FILENO}) {
    if (struct stat held{}; exists && fstat(own, &held) == 0 && held.st_dev == existing.st_dev &&
                            held.st_ino == existing.st_ino)
      return open_descriptor(own, job.output);
  }

  // Through a link, so that the link stays; and no more readable than the file that it replaces.
  const fs::path target = exists ? fs::canonical(job.output) : fs::path(job.output);
  const fs::path temporary =
      target.parent_path() / fmt::format(".{}.{}.part", target.filename().string(), getpid());
  const mode_t mode = exists ? existing.st_mode & 0777U : 0666U;
  int descriptor =
      open(fs::absolute(target).parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  const bool has_name = descriptor < 0;
  if (has_name) descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) fail(job.output);
  return std::make_unique<Replacement>(descriptor, job.output, temporary, has_name, target);
}

}  // namespace flatproof::cli

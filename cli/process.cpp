#include "cli/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include "cli/files.hpp"
#include "value/error.hpp"

namespace flatproof::cli {
namespace {

using Clock = std::chrono::steady_clock;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0)
      throw Error("cannot make a pipe: " + std::generic_category().message(errno));
  }
  ~Pipe() {
    close(ends_[0]);
    close_writing();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reading() const { return ends_[0]; }
  [[nodiscard]] int writing() const { return ends_[1]; }
  void close_writing() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  std::array<int, 2> ends_{};
};

/// A file in memory, so that a program which never reads its input cannot block us.
class InputFile {
 public:
  explicit InputFile(std::string_view text) : descriptor_(memfd_create("input", MFD_CLOEXEC)) {
    const auto file = open_descriptor(descriptor_, "a command's input");
    file->write(text);
    file->commit();
    lseek(descriptor_, 0, SEEK_SET);
  }
  ~InputFile() { close(descriptor_); }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

using Pipes = std::array<Pipe, 2>;  // of standard output and error

/// In a process group of its own, so that what it starts can be stopped with it.
pid_t start(const Names& arguments, const InputFile& input, const Pipes& pipes) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipes[0].writing(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, pipes[1].writing(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> argv;
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0)
    throw Error(
        fmt::format("cannot run {}: {}", arguments[0], std::generic_category().message(failure)));
  return child;
}

/// False if time or room ran out first.
bool read_to_end(const Pipes& pipes, Clock::time_point deadline, std::size_t most,
                 Finished& finished) {
  std::array<pollfd, 2> open{{{pipes[0].reading(), POLLIN, 0}, {pipes[1].reading(), POLLIN, 0}}};
  std::array<char, 1U << 16U> buffer{};
  while (open[0].fd >= 0 || open[1].fd >= 0) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0 || finished.out.size() + finished.err.size() > most) return false;
    if (poll(open.data(), open.size(), static_cast<int>(left)) <= 0) continue;
    for (pollfd& stream : open) {
      const ssize_t size =
          stream.revents != 0 ? ::read(stream.fd, buffer.data(), buffer.size()) : -1;
      if (size == 0) stream.fd = -1;
      if (size > 0)
        (&stream == open.data() ? finished.out : finished.err).append(buffer.data(), size);
    }
  }
  return true;
}

/// It is left unreaped, so that its id cannot pass to another process before its group is stopped.
bool ends_by(pid_t child, Clock::time_point deadline) {
  for (siginfo_t info{}; Clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0)
      return true;
  }
  return false;
}

}  // namespace

Finished run_program(const Names& arguments, std::string_view input,
                     std::chrono::milliseconds limit, std::size_t most_output) {
  Pipes pipes;
  const Clock::time_point deadline = Clock::now() + limit;
  const pid_t child = start(arguments, InputFile(input), pipes);
  for (Pipe& pipe : pipes) pipe.close_writing();
  Finished finished;
  finished.was_stopped =
      !read_to_end(pipes, deadline, most_output, finished) || !ends_by(child, deadline);
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  finished.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return finished;
}

Names words_of(std::string_view command) {
  Names words;
  char quote = '\0';
  bool in_word = false;
  for (const char c : command) {
    if (quote == '\0' && (c == ' ' || c == '\t' || c == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = c == quote ? '\0' : c;
    } else {
      words.back() += c;
    }
  }
  if (quote != '\0') throw Error("a quote in the command is never closed");
  return words;
}

}  // namespace flatproof::cli

#include "deliver/folder.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include "deliver/writers.hpp"
#include "value/error.hpp"

namespace flatproof::deliver {
namespace {

namespace fs = std::filesystem;

/// A share on the network sends no events, and neither does a new hard link.
constexpr std::int64_t kBetweenScans = 30 * kSecond;
/// Where nothing says whether a file is still open, it must have been left alone for so long.
constexpr std::int64_t kQuiet = 5 * kSecond;

bool matches_any(const Names& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD | FNM_CASEFOLD) == 0;
  });
}

[[noreturn]] void fail(const fs::path& folder, int number) {
  throw Error(
      fmt::format("cannot watch {}: {}", folder.string(), std::generic_category().message(number)),
      number == ENOSPC || number == EMFILE ? "raise the limits in /proc/sys/fs/inotify" : "");
}

}  // namespace

Folder::Folder(fs::path root, Options options)
    : root_(std::move(root)),
      options_(std::move(options)),
      events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (events_ < 0) fail(root_, errno);
  for (std::string& path : options_.own) path = fs::weakly_canonical(fs::absolute(path));
  try {
    scan();
  } catch (const Error&) {
    close(events_);
    throw;
  }
}

Folder::~Folder() { close(events_); }

void Folder::say_once(const std::string& text) {
  if (said_.insert(text).second) options_.notice(text);
}

bool Folder::is_own(const fs::path& path) const {
  return std::ranges::any_of(options_.own, [&](const fs::path& own) {
    std::error_code missing;
    return own.filename() == path.filename() &&
           fs::equivalent(own.parent_path(), path.parent_path(), missing);
  });
}

bool Folder::is_wanted(const fs::path& path) const {
  static const Names unfinished_names{".*",     "~*",        "*~",         "*.tmp",       "*.temp",
                                      "*.part", "*.partial", "*.filepart", "*.crdownload"};
  const std::string name = path.filename();
  return (options_.patterns.empty() ? !matches_any(unfinished_names, name)
                                    : matches_any(options_.patterns, name)) &&
         !matches_any(options_.excluded, name) && !is_own(path);
}

void Folder::scan(const fs::path& folder, std::vector<File>& found) {
  // Watched first, so that nothing arrives between the two unseen.
  const int watch = inotify_add_watch(
      events_, folder.c_str(),
      IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE | IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR);
  if (watch < 0 && (folder == root_ || errno == ENOSPC)) fail(folder, errno);
  if (watch < 0 && errno != ENOENT)
    say_once(
        fmt::format("{} is skipped: {}", folder.string(), std::generic_category().message(errno)));
  if (watch < 0) return;
  folders_[watch] = folder;

  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone); !gone && entry != fs::directory_iterator();
       entry.increment(gone)) {
    const fs::path& path = entry->path();
    std::error_code unknown;
    if (!entry->is_symlink(unknown) && entry->is_directory(unknown)) {
      if (options_.has_subfolders && !path.filename().string().starts_with('.') && !is_own(path))
        scan(path, found);
    } else if (const auto stamp = is_wanted(path) ? stamp_of(path) : std::nullopt) {
      found.push_back({path, *stamp});
    }
  }
}

void Folder::scan() {
  next_scan_ = nanoseconds_now() + kBetweenScans;
  std::vector<File> found;
  scan(root_, found);
  std::ranges::sort(found, {},
                    [](const File& file) { return std::tie(file.stamp.modified, file.path); });
  std::map<std::string, Stamp> still_there;
  for (File& file : found) {
    if (auto given = given_.extract(file.path); given && given.mapped() == file.stamp) {
      still_there.insert(std::move(given));
    } else {
      queue_.push_back(std::move(file));
    }
  }
  given_ = std::move(still_there);
}

void Folder::take_events() {
  std::array<char, 1U << 16U> buffer{};
  for (ssize_t size = 0; (size = ::read(events_, buffer.data(), buffer.size())) > 0;) {
    last_event_ = nanoseconds_now();
    inotify_event event{};
    for (ssize_t at = 0; at < size; at += static_cast<ssize_t>(sizeof event + event.len)) {
      std::memcpy(&event, &buffer[at], sizeof event);
      if ((event.mask & IN_IGNORED) != 0) folders_.erase(event.wd);
      if ((event.mask & (IN_Q_OVERFLOW | IN_ISDIR | IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT)) !=
          0) {
        next_scan_ = 0;
      } else if ((event.mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) != 0 &&
                 folders_.contains(event.wd)) {
        const fs::path path = folders_[event.wd] / &buffer[at + sizeof event];
        if (is_wanted(path)) queue_.push_back({path, {}, true});
      }
    }
  }
}

bool Folder::has_finished(const File& file) {
  if (const std::optional<bool> is_open = is_open_for_writing(file.path)) return !*is_open;
  const std::int64_t age = nanoseconds_now() - file.stamp.changed;
  const bool is_settled = file.was_announced || age > kQuiet || age < -kQuiet;
  is_settling_ |= !is_settled;
  return is_settled;
}

std::optional<Folder::File> Folder::next() {
  if (looks_ && queue_.empty()) take_events();
  if (looks_ && queue_.empty() && nanoseconds_now() >= next_scan_) scan();
  while (!queue_.empty()) {
    File file = std::move(queue_.front());
    queue_.pop_front();
    const std::optional<Stamp> stamp = stamp_of(file.path);
    if (!stamp || given_[file.path] == *stamp) continue;
    file.stamp = *stamp;
    if (std::error_code gone; fs::is_symlink(file.path, gone)) {
      // Whoever may drop files here could otherwise have any file of ours handed on.
      say_once(file.path + " is skipped: it is a symbolic link");
    } else if (has_finished(file)) {
      given_[file.path] = file.stamp;
      unfinished_.erase(file.path);
      return file;
    } else {
      unfinished_.insert_or_assign(file.path, file);
    }
  }
  return std::nullopt;
}

void Folder::wait(int descriptor) {
  // The kernel reports a close just before it counts the writer out.
  const std::int64_t now = nanoseconds_now();
  const int recheck = now - last_event_ < kSecond ? 5 : 250;
  const std::int64_t until_scan =
      std::clamp<std::int64_t>(next_scan_ - now, 0, kBetweenScans) / 1'000'000;
  std::array<pollfd, 2> sources{{{looks_ ? events_ : -1, POLLIN, 0}, {descriptor, POLLIN, 0}}};
  poll(sources.data(), sources.size(),
       unfinished_.empty() ? static_cast<int>(until_scan) + 1 : recheck);

  if (looks_) take_events();
  for (auto& [path, file] : std::exchange(unfinished_, {})) queue_.push_back(std::move(file));
  is_settling_ = false;
}

Names Folder::unfinished() const {
  Names paths;
  for (const auto& [path, file] : unfinished_) paths.push_back(path);
  return paths;
}

}  // namespace flatproof::deliver

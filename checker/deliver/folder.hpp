#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "deliver/stamp.hpp"
#include "value/phrase.hpp"

namespace flatproof::deliver {

/// Finds the files in a folder as they finish arriving. Events only say where to look: the folder
/// is also read whole at the start, whenever events have been lost, and now and then.
class Folder {
 public:
  struct Options {
    bool has_subfolders = false;
    Names patterns{};  // of which a name must match one; with none, all do but hidden and partial
                       // files
    Names excluded{};  // likewise, none
    Names own{};       // files and folders of the job itself
    std::function<void(const std::string& text)> notice{};
  };

  struct File {
    std::string path;
    Stamp stamp;
    bool was_announced = false;  // it was seen to arrive
  };

  /// Throws `Error` if the folder cannot be read, now or later.
  Folder(std::filesystem::path root, Options options);
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  /// A finished file that is new, or has changed since it was given. It does not wait for one.
  [[nodiscard]] std::optional<File> next();

  /// For one that has changed since it was given.
  void put_back(File file) { queue_.push_back(std::move(file)); }

  /// Until there may be another, or until `descriptor` can be read.
  void wait(int descriptor);

  /// From now on, only what has been found already is given.
  void stop_looking() { looks_ = false; }

  /// Those that a program still has open for writing, or that have only just changed.
  [[nodiscard]] Names unfinished() const;
  /// Whether time alone will finish one of them.
  [[nodiscard]] bool is_settling() const { return is_settling_; }

 private:
  void take_events();
  void scan();
  void scan(const std::filesystem::path& folder, std::vector<File>& found);
  [[nodiscard]] bool is_own(const std::filesystem::path& path) const;
  [[nodiscard]] bool is_wanted(const std::filesystem::path& path) const;
  [[nodiscard]] bool has_finished(const File& file);
  void say_once(const std::string& text);

  std::filesystem::path root_;
  Options options_;
  int events_;
  std::map<int, std::filesystem::path> folders_;  // by watch
  std::deque<File> queue_;
  std::map<std::string, File> unfinished_;
  std::map<std::string, Stamp> given_;
  std::set<std::string> said_;
  std::int64_t next_scan_ = 0;
  std::int64_t last_event_ = 0;
  bool looks_ = true;
  bool is_settling_ = false;
};

}  // namespace flatproof::deliver

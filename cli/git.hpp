#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "value/phrase.hpp"

namespace flatproof::cli {

/// The files of one commit, by their paths in the working tree.
class GitRef {
 public:
  /// `near` is a path in the repository. Throws `Error` if there is none, or no such ref.
  GitRef(const std::string& ref, const std::string& near);

  /// Nothing if the commit lacks the file.
  [[nodiscard]] std::optional<std::string> read(const std::string& path) const;

  /// Whether a file is outside the repository or ignored, so that no commit could have it.
  [[nodiscard]] bool is_unversioned(const std::string& path) const;

 private:
  [[nodiscard]] std::filesystem::path from_top(const std::string& path) const;

  std::filesystem::path top_;
  std::string commit_;
};

}  // namespace flatproof::cli

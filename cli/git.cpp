#include "cli/git.hpp"

#include <fmt/core.h>

#include "cli/process.hpp"
#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof::cli {
namespace {

namespace fs = std::filesystem;

Finished git(const fs::path& folder, Names arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), {"git", "-C", folder.string()});
  return run_program(arguments, input, std::chrono::minutes(2), std::size_t{2} << 30U);
}

bool is_outside(const fs::path& relative) { return relative.empty() || *relative.begin() == ".."; }

}  // namespace

GitRef::GitRef(const std::string& ref, const std::string& near) {
  fs::path folder = fs::absolute(near).parent_path();
  while (!fs::is_directory(folder)) folder = folder.parent_path();
  const Finished top = git(folder, {"rev-parse", "--show-toplevel"});
  if (top.status != 0)
    throw Error(fmt::format("--against needs {} to be in a git repository", near),
                std::string(trim(top.err)));
  top_ = top.out.substr(0, top.out.size() - 1);
  const Finished commit =
      git(top_, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"});
  if (commit.status != 0) {
    throw Error(
        fmt::format("git knows no commit `{}`", ref),
        "give a branch, a tag or a commit; in a shallow clone, as CI makes, fetch it first");
  }
  commit_ = trim(commit.out);
}

fs::path GitRef::from_top(const std::string& path) const {
  // Links inside the repository are the commit's to follow, and not the working tree's.
  const fs::path plain = fs::absolute(path).lexically_normal().lexically_relative(top_);
  return is_outside(plain) ? fs::weakly_canonical(fs::absolute(path)).lexically_relative(top_)
                           : plain;
}

std::optional<std::string> GitRef::read(const std::string& path) const {
  const fs::path relative = from_top(path);
  if (is_outside(relative)) return std::nullopt;
  const Finished found = git(top_, {"cat-file", "--batch=%(objecttype)", "--follow-symlinks"},
                             fmt::format("{}:{}\n", commit_, relative.string()));
  if (found.status != 0) throw Error(fmt::format("git cannot read {}: {}", path, trim(found.err)));
  constexpr std::string_view kFile = "blob\n";
  return found.out.starts_with(kFile)
             ? std::optional(found.out.substr(kFile.size(), found.out.size() - kFile.size() - 1))
             : std::nullopt;
}

bool GitRef::is_unversioned(const std::string& path) const {
  return is_outside(fs::weakly_canonical(fs::absolute(path)).lexically_relative(top_)) ||
         git(top_, {"check-ignore", "--quiet", "--", from_top(path).string()}).status == 0;
}

}  // namespace flatproof::cli

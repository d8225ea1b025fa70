#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "value/error.hpp"
#include "value/phrase.hpp"

namespace flatproof::spec {

/// Gives a file's content in place of the disk, or nothing to leave it to the disk.
using Overlay = std::function<std::optional<std::string>(const std::string& path)>;

/// What becomes of a mistake in a spec. By default it is thrown, and ends the job.
class Mistakes {
 public:
  Mistakes() = default;
  explicit Mistakes(std::vector<Error>& kept) : kept_(&kept) {}

  /// For one after which loading can go on.
  void add(const Error& mistake) const {
    if (kept_ == nullptr) throw Error(mistake);
    kept_->push_back(mistake);
  }

  /// Does a step that the later ones can do without. Returns whether it worked.
  bool attempt(const std::function<void()>& step) const {
    try {
      step();
      return true;
    } catch (const Error& mistake) {
      add(mistake);
      return false;
    }
  }

 private:
  std::vector<Error>* kept_ = nullptr;
};

/// Thrown where the mistakes that were kept leave too little to go on with.
struct Unfinished {};

struct Loading {
  Overlay overlay{};
  Mistakes mistakes{};
  bool is_of_extract = false;
  Names secrets{};  // columns of these names, in lower case, are sensitive whatever the spec says
};

}  // namespace flatproof::spec

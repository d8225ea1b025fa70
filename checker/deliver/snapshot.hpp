#pragma once

#include <span>
#include <vector>

#include "deliver/database.hpp"
#include "engine/checker.hpp"

namespace flatproof::deliver {

/// Private copies of files, so that what is sent is what was checked. Nothing outlasts the process.
class Snapshot {
 public:
  Snapshot();

  /// Reads a load to its end.
  void add(std::span<engine::Input> load);

  [[nodiscard]] std::size_t loads() const { return loads_.size(); }

  /// Its files, from their start. They last as long as this does.
  [[nodiscard]] std::vector<engine::Input> open(std::size_t load);

 private:
  struct File {
    std::string name;
    std::int64_t first_piece;
    std::uint64_t size = 0;
  };

  Database pieces_;
  std::vector<std::vector<File>> loads_;
};

}  // namespace flatproof::deliver

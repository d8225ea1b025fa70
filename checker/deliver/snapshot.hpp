#pragma once

#include <span>
#include <vector>

#include "engine/checker.hpp"
#include "read/spill.hpp"

namespace flatproof::deliver {

/// Private copies of files, so that what is sent is what was checked. Nothing outlasts the process.
class Snapshot {
 public:
  /// Reads a load to its end.
  void add(std::span<engine::Input> load);

  [[nodiscard]] std::size_t loads() const { return loads_.size(); }

  /// Its files, from their start. They last as long as this does.
  [[nodiscard]] std::vector<engine::Input> open(std::size_t load) const;

 private:
  struct File {
    std::string name;
    std::uint64_t offset;
    std::uint64_t size;
  };

  read::Spill bytes_;
  std::vector<std::vector<File>> loads_;
};

}  // namespace flatproof::deliver

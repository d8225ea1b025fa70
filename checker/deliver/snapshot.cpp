#include "deliver/snapshot.hpp"

namespace flatproof::deliver {

void Snapshot::add(std::span<engine::Input> load) {
  std::vector<File>& files = loads_.emplace_back();
  for (const engine::Input& input : load) {
    const std::uint64_t offset = bytes_.size();
    bytes_.append(*input.source);
    files.push_back({input.name, offset, bytes_.size() - offset});
  }
}

std::vector<engine::Input> Snapshot::open(std::size_t load) const {
  std::vector<engine::Input> inputs;
  for (const File& file : loads_[load])
    inputs.push_back({file.name, bytes_.open(file.offset, file.size)});
  return inputs;
}

}  // namespace flatproof::deliver

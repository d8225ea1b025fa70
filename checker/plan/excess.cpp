#include "plan/excess.hpp"

#include "plan/extract_file.hpp"

namespace flatproof::plan {
namespace {

constexpr std::uint64_t kMegabyte = 1'000'000;
constexpr std::uint64_t kInMemory = 200 * kMegabyte;
constexpr std::uint64_t kJoined = 500 * kMegabyte;
constexpr std::uint64_t kOnDisk = 2000 * kMegabyte;

std::string megabytes(std::uint64_t bytes) {
  return with_commas((bytes + kMegabyte - 1) / kMegabyte) + " MB";
}

}  // namespace

std::optional<Excess> excess_of_file(std::uint64_t bytes) {
  if (bytes <= kOnDisk) return std::nullopt;
  const std::string message =
      fmt::format("the file is {}, but an orchestration has 2 GB on disk", megabytes(bytes));
  return Excess{Place(), message, "have it sent in parts"};
}

std::vector<Excess> excesses_of_maps(const spec::Spec& spec) {
  std::vector<Excess> found;
  std::uint64_t in_memory = 0;
  for (const spec::Derivation& each : spec.derivations) {
    if (!each.extract) continue;
    // One column is a StringMap, and all of those are held at once. Several take a Join Loop.
    if (each.columns.size() > 1) {
      const std::uint64_t size =
          open_extract(spec.extracts[*each.extract], spec.overlay)->size().value_or(0);
      if (size > kJoined)
        found.push_back({each.place,
                         fmt::format("the extract {} is {}, but a Join Loop takes at most 500 MB",
                                     each.name, megabytes(size)),
                         "filter it to the keys and the columns that a run needs"});
      continue;
    }
    const bool fitted = in_memory <= kInMemory;
    in_memory += each.map->bytes();
    if (fitted && in_memory > kInMemory)
      found.push_back(
          {each.place,
           fmt::format(
               "with {}, the maps hold {} of strings, but an orchestration has 200 MB of memory",
               each.name, megabytes(in_memory)),
           "filter the extract to the keys that a run needs, or use a Join Loop"});
  }
  return found;
}

}  // namespace flatproof::plan

#include "engine/block_array.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>
#include <utility>

namespace flatproof::engine {

Pages::Pages(std::size_t bytes, Use use) {
  const bool huge = use == Use::at_random && bytes >= kHugePage;
  mapped_ = bytes + (huge ? kHugePage : 0);
  // One call for all the pages of a block costs far less than a fault for each.
  const int populate = !huge && bytes >= kHugePage ? MAP_POPULATE : 0;
  void* const mapping =
      mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  start_ = mapping_ = mapping;
  if (!huge) return;
  std::size_t room = mapped_;
  std::align(kHugePage, bytes, start_, room);
  madvise(start_, bytes, MADV_HUGEPAGE);
}

Pages::~Pages() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_);
}

void Pages::swap(Pages& other) noexcept {
  std::swap(mapping_, other.mapping_);
  std::swap(mapped_, other.mapped_);
  std::swap(start_, other.start_);
}

}  // namespace flatproof::engine

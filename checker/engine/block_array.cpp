#include "engine/block_array.hpp"

#include <sys/mman.h>

#include <new>
#include <utility>

namespace flatproof::engine {

Pages::Pages(std::size_t bytes) : size_(bytes) {
  const int populate = bytes >= kBlockBytes ? MAP_POPULATE : 0;
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | populate, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  start_ = start;
}

Pages::~Pages() {
  if (start_ != nullptr) munmap(start_, size_);
}

void Pages::swap(Pages& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(size_, other.size_);
}

}  // namespace flatproof::engine

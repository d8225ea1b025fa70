#include "value/block_array.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace flatproof {

Pages::Pages(std::size_t bytes) : size_(bytes) {
  start_ = bytes < kBlockBytes ? std::calloc(bytes, 1)
                               : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (start_ == nullptr || start_ == MAP_FAILED) throw std::bad_alloc();
}

Pages::~Pages() {
  if (size_ < kBlockBytes) {
    std::free(start_);
  } else {
    munmap(start_, size_);
  }
}

void Pages::swap(Pages& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(size_, other.size_);
}

}  // namespace flatproof

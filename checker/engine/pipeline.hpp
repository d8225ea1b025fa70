#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/work.hpp"

namespace flatproof::engine {

/// What is done to each batch, in this order. The stages in order see one batch at a time.
struct Stages {
  std::function<bool(Work&)> read;   // in order; returns whether more follow
  std::function<void(Work&)> frame;  // in parallel
  std::function<void(Work&)> type;   // in order
  std::function<void(Work&)> check;  // in parallel
  std::function<void(Work&)> merge;  // in order
};

/// Takes batches through the stages, a bounded number at a time, and reuses their memory.
class Pipeline {
 public:
  /// 0 threads is one a core, up to eight: past that the stages in order set the pace.
  explicit Pipeline(unsigned threads) : threads_(threads) {}

  void run(const Stages& stages);

 private:
  Work* acquire();
  void release(Work* work);
  void run_in_parallel(const Stages& stages);

  unsigned threads_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Work>> all_;
  std::vector<Work*> idle_;  // a stack, so that the one taken is still in the cache
};

}  // namespace flatproof::engine

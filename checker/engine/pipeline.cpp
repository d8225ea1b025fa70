#include "engine/pipeline.hpp"

#include <algorithm>
#include <utility>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace flatproof::engine {

Work* Pipeline::acquire() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return all_.emplace_back(std::make_unique<Work>()).get();
  Work* work = idle_.back();
  idle_.pop_back();
  return work;
}

void Pipeline::release(Work* work) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(work);
}

void Pipeline::run(const Stages& stages) {
  // Starting threads takes longer than checking the first few batches.
  constexpr int kBatchesAlone = 5;
  Work* work = acquire();
  bool more = true;
  for (int batch = 0; more && (batch < kBatchesAlone || threads_ == 1);
       batch = std::min(batch + 1, kBatchesAlone)) {
    more = stages.read(*work);
    stages.frame(*work);
    stages.type(*work);
    stages.check(*work);
    stages.merge(*work);
  }
  release(work);
  if (more) run_in_parallel(stages);
}

void Pipeline::run_in_parallel(const Stages& stages) {
  constexpr int kMostThreadsByDefault = 8;
  const int threads =
      threads_ > 0 ? static_cast<int>(threads_)
                   : std::min(tbb::this_task_arena::max_concurrency(), kMostThreadsByDefault);
  const auto stage = [](tbb::filter_mode mode, const std::function<void(Work&)>& body) {
    return tbb::make_filter<Work*, Work*>(mode, [&body](Work* work) {
      body(*work);
      return work;
    });
  };
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  constexpr auto kParallel = tbb::filter_mode::parallel;

  bool more = true;
  const auto read = tbb::make_filter<void, Work*>(kInOrder, [&](tbb::flow_control& flow) -> Work* {
    if (!more) {
      flow.stop();
      return nullptr;
    }
    Work* work = acquire();
    more = stages.read(*work);
    return work;
  });
  const auto merge = tbb::make_filter<Work*, void>(kInOrder, [&](Work* work) {
    stages.merge(*work);
    release(work);
  });

  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(2 * threads + 4, read & stage(kParallel, stages.frame) &
                                                stage(kInOrder, stages.type) &
                                                stage(kParallel, stages.check) & merge);
  });
}

}  // namespace flatproof::engine

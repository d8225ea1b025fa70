#include "engine/pipeline.hpp"

#include <algorithm>
#include <utility>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace flatproof::engine {
namespace {

/// ThreadSanitizer cannot see inside Debian's oneTBB, so it is told what that promises: this turn
/// at a thing comes after the last. Otherwise this does nothing.
class Turn {
 public:
#ifdef __SANITIZE_THREAD__
  explicit Turn(const void* thing) : thing_(const_cast<void*>(thing)) { __tsan_acquire(thing_); }
  ~Turn() { __tsan_release(thing_); }

  static void start_all() { __tsan_release(&start_); }
  static void start() { __tsan_acquire(&start_); }

 private:
  static inline char start_ = 0;
  void* thing_;
#else
  explicit Turn(const void* /*thing*/) {}

  static void start_all() {}
  static void start() {}
#endif
};

}  // namespace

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
    return tbb::make_filter<Work*, Work*>(mode, [&body, mode](Work* work) {
      Turn::start();
      const Turn at_work(work);
      const Turn at_stage(mode == tbb::filter_mode::parallel ? static_cast<const void*>(work)
                                                             : &body);
      body(*work);
      return work;
    });
  };
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  constexpr auto kParallel = tbb::filter_mode::parallel;

  bool more = true;
  const auto read = tbb::make_filter<void, Work*>(kInOrder, [&](tbb::flow_control& flow) -> Work* {
    Turn::start();
    const Turn at_stage(&stages.read);
    if (!more) {
      flow.stop();
      return nullptr;
    }
    Work* work = acquire();
    const Turn at_work(work);
    more = stages.read(*work);
    return work;
  });
  const auto merge = tbb::make_filter<Work*, void>(kInOrder, [&](Work* work) {
    Turn::start();
    const Turn at_work(work);
    const Turn at_stage(&stages.merge);
    stages.merge(*work);
    release(work);
  });

  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  const auto all = read & stage(kParallel, stages.frame) & stage(kInOrder, stages.type) &
                   stage(kParallel, stages.check) & merge;
  Turn::start_all();
  tbb::task_arena(threads).execute([&] { tbb::parallel_pipeline(2 * threads + 4, all); });
  const Turn after_reading(&stages.read);
  const Turn after_merging(&stages.merge);
}

}  // namespace flatproof::engine

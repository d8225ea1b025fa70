#pragma once

#include <cstdint>
#include <string>

#include "read/batch.hpp"
#include "read/source.hpp"
#include "spec/framing.hpp"

// A chunk must start where a row does, but only reading all before it can say where that is: a line
// end may be inside quotes. So the `Chunker` guesses, chunks are framed in parallel on that guess,
// and the `Stitcher`, which sees them in order, frames again the few where it was wrong.
//
// With `looks_ahead`, each batch also leaves its last row to the next, so that every row that it
// owns has its successor beside it.
namespace flatproof::read {

/// Small enough for a batch and its columns to stay in a core's own cache.
inline constexpr std::size_t kChunkSize = 256U << 10U;

class Chunker {
 public:
  Chunker(Input& input, const spec::Framing& framing, bool looks_ahead, std::size_t chunk_size)
      : input_(input), framing_(framing), looks_ahead_(looks_ahead), chunk_size_(chunk_size) {}

  [[nodiscard]] bool done() const { return done_; }

  /// Fills `batch` with the guessed start of a row and the bytes after it.
  void next(Batch& batch);

 private:
  [[nodiscard]] std::size_t guess_next_start(std::string_view text) const;

  Input& input_;
  const spec::Framing& framing_;
  bool looks_ahead_;
  std::size_t chunk_size_;
  std::string tail_;
  bool done_ = false;
};

class Stitcher {
 public:
  Stitcher(std::string name, const spec::Framing& framing, bool looks_ahead,
           std::uint64_t first_line)
      : name_(std::move(name)), framing_(framing), looks_ahead_(looks_ahead), line_(first_line) {}

  /// Takes framed batches in order, and makes their rows and line numbers right.
  /// Throws `Error` for a row past the limit.
  void join(Batch& batch);

 private:
  void keep_tail(Batch& batch);
  void hold_last_row(Batch& batch);
  void refuse_long_rows(const Batch& batch) const;

  std::string name_;
  const spec::Framing& framing_;
  bool looks_ahead_;
  std::uint64_t line_;        // of the start of `tail_`
  std::string tail_;          // what the next batch must start with
  std::uint32_t gap_ = 0;     // skipped lines that were cut from `tail_`, after its first row
  std::size_t tried_at_ = 0;  // the size of `tail_` when it was last framed
};

}  // namespace flatproof::read

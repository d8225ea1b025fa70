// Runs the spec's `[reader]` beside the layout.
#pragma once

#include "engine/recorder.hpp"
#include "engine/work.hpp"
#include "orchestrate/sketch.hpp"

namespace flatproof::engine {

/// Adds a fault for each field of the batch that the reader would read differently.
void find_misreads(Work& work);

void report_misread(const Work& work, const Fault& fault, Recorder& recorder,
                    Recorder::RecordId record);

/// Follows a file's lines, for the reader's whole-file steps.
class WholeFileCheck {
 public:
  explicit WholeFileCheck(const File& file);

  /// Takes the batches in order.
  void add(const Work& work);

  /// Only for a file that the layout accepts as a whole: a reader is right to stop on any other.
  void report(Recorder& recorder) const;

 private:
  const File& file_;
  orchestrate::Sketch sketch_;
};

}  // namespace flatproof::engine

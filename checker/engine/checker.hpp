#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/verdicts.hpp"
#include "plan/plan.hpp"
#include "read/chunks.hpp"
#include "read/source.hpp"
#include "value/finding.hpp"

namespace flatproof::engine {

struct File;
struct Work;

/// Sees every row in file order, sound or not, from one thread at a time.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void begin_file(const File& /*file*/) {}

  /// `record` counts from 0 in the load; a row that is in no record has none.
  virtual void row(const Work& work, std::uint32_t index, std::optional<std::uint64_t> record) = 0;
  virtual void end_file() {}
  /// In place of all that, for a file whose fields cannot be told apart.
  virtual void unread_row(const File& /*file*/, std::uint64_t /*line*/) {}
};

/// Writes rows out. The work is done on all cores, and what the observer does is put it in order.
class RowWriter : public Observer {
 public:
  /// Leaves each sound row's text in `work.output`, or adds a misfit. Several threads call this at
  /// once.
  virtual void format(Work& work) const = 0;
};

struct Options {
  unsigned threads = 0;  // one a core
  std::size_t chunk_size = read::kChunkSize;
  RowWriter* rows = nullptr;
  Observer* observer = nullptr;  // unless there are `rows`

  /// Told after each batch how much of which file has been read, and its size if that is known.
  std::function<void(std::string_view name, std::uint64_t bytes, std::optional<std::uint64_t> size)>
      progress{};
};

struct Input {
  std::string name;
  std::unique_ptr<read::Source> source;
};

/// Runs a plan over files. Findings and counts do not depend on the number of threads.
class Checker {
 public:
  Checker(const plan::Plan& plan, FindingSink& sink, Options options = {});
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  /// Checks one load: a file for each of the spec's layouts, in their order. Keys and totals start
  /// afresh with each load. Throws `Error` if a file cannot be read.
  Verdicts check(std::span<Input> load);

  [[nodiscard]] Summary summary() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace flatproof::engine

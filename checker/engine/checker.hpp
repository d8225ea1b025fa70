#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "plan/plan.hpp"
#include "read/chunks.hpp"
#include "read/source.hpp"
#include "value/finding.hpp"

namespace flatproof::engine {

/// Takes every row that can be read, in file order.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// Appends a row to `out`. `fields` is by column id. Several threads call this at once.
  virtual void format(spec::TableId table, std::uint64_t line,
                      std::span<const std::string_view> fields, std::string& out) const = 0;

  virtual void write(std::string_view formatted) = 0;
};

struct Options {
  unsigned threads = 0;  // one a core
  std::size_t chunk_size = read::kChunkSize;
  RowWriter* rows = nullptr;

  /// Told after each batch how much of which file has been read, and its size if that is known.
  std::function<void(std::string_view name, std::uint64_t bytes, std::optional<std::uint64_t> size)>
      progress{};
};

struct Input {
  std::string name;
  std::unique_ptr<read::Source> source;
};

/// Runs a plan over files. Findings and counts do not depend on the options.
class Checker {
 public:
  Checker(const plan::Plan& plan, FindingSink& sink, Options options = {});
  ~Checker();
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;

  /// Checks one load: a file for each of the spec's layouts, in their order. Keys and totals start
  /// afresh with each load. Throws `Error` if a file cannot be read.
  void check(std::span<Input> load);

  [[nodiscard]] Summary summary() const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace flatproof::engine

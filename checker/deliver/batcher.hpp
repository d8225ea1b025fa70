#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/checker.hpp"

namespace flatproof::deliver {

/// Where rows find their record by key, notes the last row of each record for a second reading.
class RecordEnds : public engine::Observer {
 public:
  std::vector<std::uint64_t> lines;  // by record; empty where a record's rows are always together

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;
};

struct Batch {
  std::string lines{};  // one a row
  std::uint64_t rows = 0;
  std::uint64_t records = 0;
  bool is_last = false;
};

/// Watches a file being read a second time, and gathers its ready records into batches. A record is
/// never split, and comes where its last row is.
class Batcher : public engine::RowWriter {
 public:
  static constexpr std::size_t kMostBytes = 32U << 20U;

  struct Options {
    std::uint64_t size;  // rows; only a record that is larger by itself makes a larger batch
    std::uint64_t records_given;  // the ready ones that earlier batches had
    std::function<void(engine::Work&)> format;
    std::function<void(const Batch&)> take;
  };

  Batcher(const engine::Verdicts& verdicts, const RecordEnds& ends, Options options)
      : verdicts_(verdicts), ends_(ends), options_(std::move(options)) {}

  void format(engine::Work& work) const override { options_.format(work); }
  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;
  void end_file() override;

 private:
  void add_record(std::string_view lines);

  const engine::Verdicts& verdicts_;
  const RecordEnds& ends_;
  Options options_;
  absl::flat_hash_map<std::uint64_t, std::string> open_;  // by record, where those are scattered
  std::optional<std::uint64_t> current_;                  // elsewhere
  std::string current_lines_;
  Batch batch_;
};

}  // namespace flatproof::deliver

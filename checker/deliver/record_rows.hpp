#pragma once

#include "engine/checker.hpp"
#include "engine/work.hpp"

namespace flatproof::deliver {

/// Sees the rows of records, each followed by the rows inside it. They are numbered, so that a
/// later reading of the same load finds the row that an answer from Workday is about.
class RecordRows : public engine::Observer {
 public:
  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) final;

 protected:
  struct Position {
    std::uint64_t record;
    std::uint64_t row;
    bool starts_record;
    const engine::Work& work;
  };

  virtual void visit(const engine::RowView& view, const Position& position) = 0;

  void start_load() { records_ = rows_ = 0; }
  [[nodiscard]] std::uint64_t records() const { return records_; }

 private:
  std::uint64_t records_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace flatproof::deliver

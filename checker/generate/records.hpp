// Rows that find their record by key: the lines of a grouped record, or a file of child rows.
#pragma once

#include "generate/placer.hpp"

namespace flatproof::generate {

/// A record of the main file, whose children come in other files.
struct Parent {
  PlacedRow root;
  compose::Totals totals;  // of its rows so far
};

/// Adds all of one record's rows, at the assembler's place and after it.
class RecordMaker {
 public:
  RecordMaker(Workshop& workshop, spec::LayoutId layout, compose::Assembler& assembler,
              Placer& placer, Random& random);

  /// `rows_left` is how many the file still wants. With no parent, the first row is the root.
  [[nodiscard]] std::optional<Obstacle> add(spec::Structure::StateId before,
                                            std::uint64_t rows_left, Parent* parent);

 private:
  std::optional<Obstacle> add_rows(spec::Structure::StateId before, std::uint64_t count,
                                   const Parent* parent);
  std::optional<Obstacle> settle(const std::vector<PlacedRow*>& rows, Parent* parent);

  Workshop& workshop_;
  const plan::Plan& plan_;
  const spec::Layout& layout_;
  compose::Assembler& assembler_;
  Placer& placer_;
  Random& random_;
  std::vector<const plan::Rule*> rules_;  // whose last total is over this layout's rows
  std::uint64_t least_rows_ = 2;          // that a record has been seen to need
};

}  // namespace flatproof::generate

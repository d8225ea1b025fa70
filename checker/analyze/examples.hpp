#pragma once

#include <optional>

#include "generate/workshop.hpp"

namespace flatproof::analyze {

/// Made-up rows that pass a spec, to show a reader going wrong on.
class Examples {
 public:
  explicit Examples(const plan::Plan& plan) : workshop(plan, generate::Mode::plausible, kRows) {}

  generate::Workshop workshop;

  /// What can be claimed of a table's rows, in the terms that `row` takes.
  logic::Meaning& meaning(spec::TableId table) { return workshop.maker(table).logic.row; }

  /// A row that passes its own rules and makes `goal` true; nothing if there is none to be found.
  std::optional<write::Row> row(spec::TableId table, logic::Claim goal);

  /// The text of a whole file, in UTF-8; nothing if none can be made.
  std::optional<std::string> file();

 private:
  static constexpr std::uint64_t kRows = 2;
};

}  // namespace flatproof::analyze

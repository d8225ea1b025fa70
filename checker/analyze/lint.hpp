#pragma once

#include <deque>
#include <string>

#include "analyze/examples.hpp"
#include "analyze/remarks.hpp"
#include "plan/table_logic.hpp"

namespace flatproof::analyze {

/// Finds what is wrong with a spec, with no data. Returns the files that the spec is read from.
/// Throws `Error` only if the spec itself cannot be read.
Names lint(const std::string& path, Remarks& remarks, const spec::Overlay& overlay = {});

/// What the parts of `lint` share.
struct Linting {
  Linting(const plan::Plan& of, Remarks& into);

  const plan::Plan& plan;
  Remarks& remarks;
  logic::Claims claims;
  std::deque<plan::TableLogic> tables;  // by table; a grouped root's is unused
};

/// Overlaps, gaps, totals and the characters of the framing.
void lint_layouts(Linting& linting);

/// Tables that no row can be of.
void lint_markers(Linting& linting);

void lint_rules(Linting& linting);

/// The plan must have a mapping.
void lint_mapping(Linting& linting);

/// The plan must have a reader.
void lint_reader(Linting& linting);

/// The part of `lint_reader` that goes column by column.
void lint_readings(Linting& linting, Examples& examples);

}  // namespace flatproof::analyze

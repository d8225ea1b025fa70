#pragma once

#include "analyze/lint.hpp"
#include "orchestrate/misread.hpp"

namespace flatproof::analyze {

/// A made-up row, and what one expression makes of it.
struct Trial {
  std::string line;
  std::string field;
  orchestrate::Result result;
  std::optional<orchestrate::Misread> misread{};
  Wording wording{};
};

/// Tries one column's expression on rows that are made to order.
struct Probe {
  Probe(Linting& into, Examples& from, spec::TableId id, const orchestrate::Reading& of);

  Linting& linting;
  Examples& examples;
  spec::TableId table_id;
  const orchestrate::Reading& reading;
  const orchestrate::Access& access = reading.access;
  const spec::Spec& spec = linting.plan.spec;
  const orchestrate::Reader& reader = *linting.plan.reader;
  const spec::Framing& framing = spec.layouts[0].framing;
  const spec::Table& table = spec.table(table_id);
  const spec::Column& column = table.columns[reading.column];
  logic::Meaning& row = examples.meaning(table_id);
  logic::Claims& claims = row.claims();
  Names names = reader.format.columns;  // that `columnValue` knows

  [[nodiscard]] logic::Variable text() const { return row.variable(reading.column); }
  [[nodiscard]] logic::Claim is_short() const;

  /// The column and its neighbours filled to their edges, as far as they can be, so that a slip
  /// shows.
  [[nodiscard]] logic::Claim all_full() const;

  /// Nothing if no row that makes `goal` true is found.
  [[nodiscard]] std::optional<Trial> try_on(logic::Claim goal, bool trims_line = false) const;

  /// Reports a finding at the expression. `right` is what to write, if not the plain reading.
  void add(const Code& code, Severity severity, const std::string& message,
           const std::string& advice, const std::optional<Trial>& trial,
           std::string right = {}) const;
};

/// For an expression that pads: whether it has been found to write its column wrongly.
bool lint_writing(const Probe& probe);

}  // namespace flatproof::analyze

#pragma once

#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "write/row.hpp"

namespace flatproof::compose {

/// A file small enough to keep, and to change, as rows.
using Document = std::vector<write::Row>;

/// A document for each of a spec's layouts.
using Load = std::vector<Document>;

/// The same rows, with every `equals` that is not pinned worked out again.
[[nodiscard]] Document retotalled(const plan::Plan& plan, spec::LayoutId layout,
                                  const Document& rows);

/// As UTF-8, with the layout's titles and header row.
[[nodiscard]] std::string text_of(const plan::Plan& plan, spec::LayoutId layout,
                                  const Document& rows);

/// The texts of a load's files, in their layouts' encodings.
[[nodiscard]] Names encoded(const plan::Plan& plan, Names texts);
[[nodiscard]] Names bytes_of(const plan::Plan& plan, const Load& load);

/// Checks files that are in memory, one after another, with little to set up for each.
class Judge {
 public:
  explicit Judge(const plan::Plan& plan, engine::Observer* observer = nullptr)
      : checker_(plan, findings_, {.threads = 1, .observer = observer}) {}

  /// Valid until the next call. The files are named by their numbers, from "1".
  const std::vector<Finding>& findings_in(const Names& files);

 private:
  KeptFindings findings_;
  engine::Checker checker_;
};

}  // namespace flatproof::compose

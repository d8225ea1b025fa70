#pragma once

#include <map>

#include "deliver/sender.hpp"
#include "reports/output.hpp"

namespace flatproof::cli {

/// Passes findings on with their category, and writes `--results`: one row for each record.
class Results : public FindingSink {
 public:
  /// `file` is null if no rows are wanted.
  Results(FindingSink& report, reports::Output* file);

  bool add(const Finding& finding) override;
  [[nodiscard]] bool wants_excerpts() const override { return report_.wants_excerpts(); }

  /// The findings that come until the next call are those of checking this load; with none, of
  /// sending.
  void attend_to(std::optional<std::size_t> load) { load_ = load; }

  void write_row(std::size_t load, std::uint64_t record, const deliver::Result& result,
                 const Finding& place);

 private:
  using Reason = std::pair<std::string_view, std::string>;  // a code and a message

  FindingSink& report_;
  reports::Output* file_;
  std::vector<bool> is_unwanted_;  // by kind
  std::optional<std::size_t> load_;

  // The first error of each record that waits, and of each load as a whole.
  std::map<std::pair<std::size_t, std::optional<std::uint64_t>>, Reason> reasons_;
};

}  // namespace flatproof::cli

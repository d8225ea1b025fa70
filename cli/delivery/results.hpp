#pragma once

#include <array>
#include <map>

#include "deliver/sender.hpp"
#include "reports/output.hpp"

namespace flatproof::cli {

/// Passes findings on with their category, and writes `--results`: one row for each record.
class Results : public FindingSink {
 public:
  /// `file` may be null. With `lists`, the first rows are kept for the report too.
  Results(FindingSink& report, reports::Output* file, bool lists);

  [[nodiscard]] bool wants_rows() const { return file_ != nullptr || lists_; }
  /// The records that are not done come first.
  [[nodiscard]] Listing listing() const;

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
  bool lists_;
  std::array<std::vector<Names>, 2> listed_;  // those that are not done, and those that are
  std::uint64_t rows_ = 0;
  std::vector<bool> is_unwanted_;  // by kind
  std::optional<std::size_t> load_;

  // The first error of each record that waits, and of each load as a whole.
  std::map<std::pair<std::size_t, std::optional<std::uint64_t>>, Reason> reasons_;
};

}  // namespace flatproof::cli

#pragma once

#include <map>

#include "reports/report.hpp"
#include "value/phrase.hpp"

namespace flatproof::reports {

/// A report that keeps the first findings of each kind, and writes them once the counts are known.
class GroupedReport : public Report {
 public:
  using Group = std::vector<Finding>;

  bool add(const Finding& finding) override;

 protected:
  /// It keeps `most_each` of a kind; but only the first of each, once it has `most` in all.
  GroupedReport(Style style, std::size_t most_each, std::size_t most)
      : style_(std::move(style)), most_each_(most_each), most_(most) {}

  [[nodiscard]] const Style& style() const { return style_; }
  /// In the order of their first findings.
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// Whether `max_findings` has left any out.
  [[nodiscard]] bool is_cut(const Summary& summary) const {
    return taken_ == style_.max_findings && summary.findings() > taken_;
  }
  /// At most so many: the gravest first, and one of each kind before a second of any.
  [[nodiscard]] std::vector<const Finding*> fairly_chosen(std::size_t most) const;

 private:
  Style style_;
  std::size_t most_each_;
  std::size_t most_;
  std::uint64_t taken_ = 0;
  std::vector<Group> groups_;
  std::map<std::size_t, std::size_t> group_of_kind_;
};

/// "payroll.dat:12:3", as far as it is known.
[[nodiscard]] std::string place_of(const Finding& finding);

/// "REQUIRED in detail.last_name"
[[nodiscard]] std::string title_of(const Finding& finding);

/// It says so if shapes stand for values, since `9` would pass for a number.
[[nodiscard]] std::string shown(const Message& message, Reveal reveal);

/// Its message, and on lines of their own its help, example and fix.
[[nodiscard]] std::string account_of(const Finding& finding, Reveal reveal);

/// As a CI system finds the file: from the working directory, if it is inside that.
[[nodiscard]] std::string path_in_checkout(const std::string& path);

}  // namespace flatproof::reports

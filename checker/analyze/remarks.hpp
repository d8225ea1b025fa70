#pragma once

#include <set>
#include <tuple>
#include <vector>

#include "spec/spec.hpp"
#include "value/finding.hpp"

namespace flatproof::analyze {

/// A finding that is about a place in a spec.
struct Remark {
  const Code& code;
  Severity severity;
  Place place;
  std::string message;
  std::string help{};
  std::string table{};
  std::string column{};
  std::string rule{};
  std::string fix{};
  std::optional<std::string> example{};  // made up, and so no secret

  [[nodiscard]] Finding finding() const;
};

/// Gathers the findings of a command that reports on specs.
class Remarks {
 public:
  /// Those that come from now on are about this spec, and it may allow them.
  void heed(const spec::Spec& spec);

  /// One that has been added before is dropped.
  void add(const Remark& remark) { add(remark.finding()); }
  void add(Finding finding);

  /// The allowances of the spec in hand that have silenced nothing.
  [[nodiscard]] std::vector<spec::Allowance> unused() const;

  /// By place. Otherwise they stay in the order in which they came.
  void sort();

  [[nodiscard]] const std::vector<Finding>& all() const { return findings_; }

  /// Hands them all to a sink, and counts them.
  [[nodiscard]] Summary deliver(FindingSink& sink) const;

 private:
  std::vector<spec::Allowance> allowances_;
  std::vector<bool> used_;
  std::uint64_t allowed_ = 0;
  std::set<std::tuple<std::string_view, std::string, std::uint64_t, std::string, bool>> seen_;
  std::vector<Finding> findings_;
};

}  // namespace flatproof::analyze

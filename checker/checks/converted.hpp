#pragma once

#include "checks/check.hpp"
#include "spec/conversion.hpp"

namespace flatproof::checks {

/// A test of what a mapping would send, worked out a row at a time.
class ConvertedTest : public Test {
 public:
  void find_failures(Rows& rows, RowList& failures) const override;

  /// Only that equal tests judge a row alike.
  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override;

 protected:
  explicit ConvertedTest(const Binding& binding);

  [[nodiscard]] virtual bool objects_to(const spec::Converted& value) const = 0;

  /// All that the verdict rests on, beside the value.
  [[nodiscard]] virtual Names demand() const = 0;

  [[nodiscard]] const spec::Conversion& conversion() const { return conversion_; }

  /// "debit `12.5`"
  [[nodiscard]] Message subject(const Scope& row) const;

 private:
  const spec::Conversion& conversion_;
};

}  // namespace flatproof::checks

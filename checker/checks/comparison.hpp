#pragma once

#include <string>
#include <utility>

#include "checks/check.hpp"

namespace flatproof::checks {

/// A test that weighs one number against another, such as debits against credits.
class Comparison : public ConditionTest {
 public:
  [[nodiscard]] Wording describe(const Scope& row) const final;

 protected:
  void compare(spec::Expression left, const char* relation, spec::Expression right);

  /// A figure worked out from the two sides.
  [[nodiscard]] Message shown(const Decimal& number) const {
    return figure(number, condition().sensitive);
  }

  [[nodiscard]] virtual Message disagreement(const Decimal& left, const Decimal& right) const = 0;

  /// The parameter's `table`.
  [[nodiscard]] static spec::TableId child_table(const Binding& binding,
                                                 const spec::Node& parameter);

  /// The sum of one of its columns. A text column is read as decimals.
  [[nodiscard]] static spec::Expression sum_of(const Binding& binding, const spec::Node& parameter,
                                               std::string_view key);
};

}  // namespace flatproof::checks

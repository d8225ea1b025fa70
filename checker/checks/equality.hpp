#pragma once

#include <string>

#include "checks/check.hpp"

namespace flatproof::checks {

/// A column's `constant` or `equals`.
class Equality : public ConditionTest {
 public:
  explicit Equality(const Binding& binding);

  [[nodiscard]] Wording describe(const Scope& row) const override;

 protected:
  [[nodiscard]] const spec::Expression& stated() const { return stated_; }
  [[nodiscard]] const spec::Expression& expected() const { return expected_; }

 private:
  spec::Expression stated_;
  spec::Expression expected_;
  std::string source_;  // of `equals`
};

}  // namespace flatproof::checks

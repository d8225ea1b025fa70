#pragma once

#include <memory>
#include <string>

#include "checks/check.hpp"
#include "value/random.hpp"

namespace flatproof::checks {

/// The values that a field may have, and where they come from.
struct ListedValues {
  std::shared_ptr<const TextSet> set;
  std::string description;  // completes "is not ..."
  Names entries{};          // as the spec lists them

  [[nodiscard]] bool holds(std::string_view text) const { return set->contains(Key(text)); }
  /// Empty unless it nearly is one of them.
  [[nodiscard]] Message why_missed(std::string_view text) const;
};

/// A made-up text of this shape.
[[nodiscard]] std::string look_alike(std::string shape, Random& random);

/// From a parameter that is a list.
[[nodiscard]] ListedValues values_in_list(const Binding& binding);

/// The extract that a parameter's `view` names.
[[nodiscard]] const spec::Extract& extract_named(const spec::Spec& spec,
                                                 const spec::Node& parameter);

/// From a parameter with `view` and `column`.
[[nodiscard]] ListedValues values_in_extract(const Binding& binding, const spec::Node& parameter);

/// A field must be one of the values, letter case included.
class Membership : public ColumnTest {
 public:
  Membership(const Binding& binding, ListedValues values)
      : ColumnTest(binding), values_(std::move(values)) {}

  void find_failures(Rows& rows, RowList& failures) const override;
  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override;
  [[nodiscard]] Names entries() const override { return values_.entries; }
  [[nodiscard]] Wording describe(const Scope& row) const override;
  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override;

 private:
  ListedValues values_;
};

}  // namespace flatproof::checks

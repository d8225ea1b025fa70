#pragma once

#include <set>

#include "wsdl/derive.hpp"

// What the two halves of `derive_rules` share.
namespace flatproof::wsdl {

/// A condition in the language of specs, so that `show` can print it. Empty is always true.
using Condition = std::string;

/// The parts of a rule that differ from one to another.
struct Demand {
  const char* check;
  std::string column{};
  std::optional<spec::Node> parameter{};
  Condition when{};
  std::shared_ptr<const spec::Conversion> conversion{};
};

class DerivedRules {
 public:
  explicit DerivedRules(const spec::Spec& spec) : spec_(spec) {}

  /// One that has been added before, for another element, is dropped.
  void add(const Part& part, spec::TableId table, const Demand& demand, std::string reason);

  /// Empty unless the source is a column of its own row.
  [[nodiscard]] std::string column_of(const Source& source) const {
    return name_of(source.table, source.conversion->column());
  }

  /// The column to blame for a value, even one that is worked out from it.
  [[nodiscard]] std::string label_of(const Source& source) const {
    return name_of(source.table, source.conversion->sole_column());
  }

  [[nodiscard]] std::vector<spec::Rule> take() { return std::move(rules_); }

 private:
  [[nodiscard]] std::string name_of(spec::TableId table, std::optional<spec::ColumnId> id) const {
    return id ? spec_.table(table).column(*id).name : "";
  }

  const spec::Spec& spec_;
  std::vector<spec::Rule> rules_;
  std::set<std::string> said_;
};

// Parameters.
[[nodiscard]] spec::Node list_of(const Names& texts);
[[nodiscard]] spec::Node whole_number(std::uint32_t number);
[[nodiscard]] spec::Node table_of(
    std::initializer_list<std::pair<const char*, spec::Node>> entries);

/// Which elements must be there, and which exclude each other.
void add_presence_rules(const spec::Spec& spec, const Mapping& mapping, DerivedRules& rules);

/// What they may hold.
void add_value_rules(const spec::Spec& spec, const Mapping& mapping, const IdColumn& id_column,
                     DerivedRules& rules);

}  // namespace flatproof::wsdl

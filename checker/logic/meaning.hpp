#pragma once

#include <optional>
#include <string>

#include "logic/claims.hpp"
#include "logic/map_claims.hpp"
#include "spec/spec.hpp"

namespace flatproof::logic {

/// How a field's variable is named, and so which fields of two tables or two specs are the same.
enum class Naming : std::uint8_t {
  by_column,
  by_position,
  as_enclosing,
  by_recipe,  // as `by_column`, whatever entries a map has: for one who compares those apart
};

/// The fields of one table's rows as variables, and what can be claimed of them.
/// The variable of a field is its text, or is empty if the field is blank.
class Meaning {
 public:
  Meaning(Claims& claims, const spec::Spec& spec, spec::TableId table,
          Naming naming = Naming::by_column)
      : claims_(claims), spec_(spec), table_(table), naming_(naming) {}

  [[nodiscard]] Claims& claims() const { return claims_; }
  [[nodiscard]] const spec::Spec& spec() const { return spec_; }
  [[nodiscard]] spec::TableId table() const { return table_; }

  /// For the expressions to come: what their totals range over, and whether `previous` and
  /// `sequence` go by grouped records and not by rows.
  void set_extent(std::string name, bool goes_by_records) {
    extent_ = std::move(name);
    unit_ = goes_by_records ? "record " : "";
  }

  Variable variable(const spec::ColumnRef& ref);
  Variable variable(spec::ColumnId column) { return variable({table_, column}); }

  /// The field that a variable stands for, if this has made it for one. A derived column is none.
  [[nodiscard]] std::optional<spec::ColumnRef> field_of(Variable variable) const;

  /// The column that a reference reads: in a variant, the variant's own.
  [[nodiscard]] const spec::Column& column_of(const spec::ColumnRef& ref) const;

  Claim blank(spec::ColumnId column) { return claims_.length(variable(column), {0, 0}); }
  Claim filled(spec::ColumnId column) { return claims_.length(variable(column), {1}); }
  Claim matches(spec::ColumnId column, const std::string& pattern) {
    return claims_.matches(variable(column), pattern);
  }

  /// What a check demands if it lets blanks pass.
  Claim unless_blank(spec::ColumnId column, Claim claim) {
    return claims_.any({claims_.all({filled(column), claim}), blank(column)});
  }

  /// That the row's key has no entry, or that the expression fails.
  Claim misses(const spec::Derivation& derivation);

  /// That some file of the layout has this text in the field: it fits, and needs no quotes that the
  /// layout lacks.
  Claim can_be_written(spec::ColumnId id);

  /// What the table's `starts_with` and `when` say of its rows.
  Claim has_marker();

  /// A name for an expression. Two with one name give the same for the same fields, in any spec
  /// whose types accept those fields.
  [[nodiscard]] std::string name_of(const spec::Expression& expression) const;

 private:
  [[nodiscard]] std::string name_of(const spec::ColumnRef& ref) const;
  [[nodiscard]] std::string name_of_key(const spec::Derivation& derivation) const;
  MapClaims map_claims(const spec::Derivation& derivation);
  Claim has_prefix();

  Claims& claims_;
  const spec::Spec& spec_;
  spec::TableId table_;
  Naming naming_;
  std::string extent_;
  std::string unit_;
  absl::flat_hash_map<Variable, spec::ColumnRef> fields_;
};

/// A name for how a column spells its values.
[[nodiscard]] std::string spelling_of(const spec::Column& column);

}  // namespace flatproof::logic

#pragma once

#include "logic/claims.hpp"
#include "spec/derivation.hpp"

namespace flatproof::logic {

/// Turns what is claimed of a looked-up column into a claim about its key. The solver then never
/// meets the column, and its witnesses are values that a file can have.
class MapClaims {
 public:
  /// `key` has a variable for each part, and `name` names them and how they are normalised.
  MapClaims(Claims& claims, const spec::Derivation& derivation, std::string name,
            std::vector<Variable> key)
      : claims_(claims),
        map_(derivation.map),
        defaults_(derivation.defaults),
        name_(std::move(name)),
        key_(std::move(key)) {}

  [[nodiscard]] Claim misses() const;
  /// That one of its columns is as the atom says.
  [[nodiscard]] Claim gives(std::uint32_t part, const Term& atom) const;

 private:
  [[nodiscard]] Claim is_blank() const;
  [[nodiscard]] Claim is_spelling_of(Variable text, Names normal_forms) const;
  [[nodiscard]] Claim is_among(const std::function<bool(std::uint32_t entry)>& is_wanted) const;

  Claims& claims_;
  std::shared_ptr<const CodeMap> map_;
  TextList defaults_;
  std::string name_;
  std::vector<Variable> key_;
};

}  // namespace flatproof::logic

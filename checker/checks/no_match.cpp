#include "checks/no_match.hpp"

#include <fmt/format.h>

#include "checks/near_miss.hpp"
#include "checks/unique.hpp"

namespace flatproof::checks {
namespace {

using spec::Derivation;

class Derivable : public Test {
 public:
  explicit Derivable(const Binding& binding)
      : derivation_(binding.spec.derivations[*binding.rule.derivation]),
        first_{derivation_.table, derivation_.columns[0]} {}

  void find_failures(Rows& rows, RowList& failures) const override {
    rows.find_misses(first_.column, failures);
  }

  [[nodiscard]] logic::Claim claim(logic::Meaning& row) const override {
    return row.claims().negation(row.misses(derivation_));
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    if (derivation_.expression) {
      spec::Scratch scratch;
      return {Message("{} cannot be worked out: {}", row.field(first_).column->name,
                      evaluate(*derivation_.expression, row, scratch).text())};
    }
    Names names;
    for (const ColumnId id : derivation_.inputs)
      names.push_back(row.field({first_.table, id}).column->name);
    return {Message("{} `{}` has no match in {}{}", fmt::to_string(fmt::join(names, ", ")),
                    key_datum(row, first_.table, derivation_.inputs),
                    derivation_.extract ? "the extract " + derivation_.name
                                        : "the values for " + derivation_.name,
                    consequence(row)),
            help(row)};
  }

 private:
  [[nodiscard]] Message consequence(const Scope& row) const {
    if (derivation_.missing == Derivation::Missing::error) return {};
    if (derivation_.missing == Derivation::Missing::skip)
      return Message(", so its record is skipped");
    const spec::Field value = row.field(first_);
    return value.text.empty()
               ? Message(", so {} is blank", value.column->name)
               : Message(", so {} is `{}`", value.column->name, derivation_.defaults[0]);
  }

  [[nodiscard]] Message help(const Scope& row) const {
    const std::optional<Normalising> difference = near_miss_in(derivation_, row);
    if (!difference) return {};
    const Normalising now = derivation_.normalising;
    return with_note(near_miss(difference), "if that does not matter, set normalise = " +
                                                spelled({now.spaces || difference->spaces,
                                                         now.letter_case || difference->letter_case,
                                                         now.zeros || difference->zeros}));
  }

  const Derivation& derivation_;
  spec::ColumnRef first_;
};

}  // namespace

std::unique_ptr<Test> bind_derivation(const Binding& binding) {
  return std::make_unique<Derivable>(binding);
}

extern const Check kNoMatch{
    .code = {"NO_MATCH", "a key is not in the map that derives columns from it",
             "A [[derive]] looks its key up in an extract or in its own `values`. A key that is "
             "not there makes its record wait. With a `default`, or with missing = \"skip\", it is "
             "a note. Where leading zeros, letter case or spaces alone explain it, the finding "
             "says so, and `normalise` passes over them on both sides."},
    .subject = Subject::columns,
    .parameter = "",
    .bind = bind_derivation,
    .is_implied = true,
};

}  // namespace flatproof::checks

#include "checks/equality.hpp"

namespace flatproof::checks {
namespace {

class ControlTotal : public Equality {
 public:
  explicit ControlTotal(const Binding& binding)
      : Equality(binding),
        spec_(binding.spec),
        table_(binding.spec.table(binding.table).name),
        source_(binding.parameter().text()) {}

  [[nodiscard]] Wording describe(const Scope& row) const override {
    spec::Scratch scratch;
    const spec::Value said = evaluate(stated(), row, scratch);
    const spec::Value found = evaluate(expected(), row, scratch);
    if (!said.known() || !found.known() || stated().type != spec::Type::number) {
      return Equality::describe(row);
    }

    const bool sensitive = stated().sensitive || expected().sensitive;
    const Datum says(to_string(said.number()), stated().sensitive);
    const Datum has(to_string(found.number()), sensitive);
    const spec::Aggregate* only = expected().aggregate.get();
    if (only != nullptr && only->over == spec::Aggregate::Over::table && !only->value &&
        !only->where) {
      return {Message("{} says {} {} row{}; the {} has {}", table_, says,
                      spec_.table(only->table).name, said.number() == Decimal::of(1) ? "" : "s",
                      row.extent(), has)};
    }
    const Decimal difference = abs(said.number() - found.number());
    return {
        Message("{} says {} is {}; the {} gives {}, a difference of {}", table_,
                row.field(stated().column).column->name, says, row.extent(), has,
                Datum(difference.exact() ? to_string(difference) : "over 38 digits", sensitive))};
  }

 private:
  const spec::Spec& spec_;
  std::string table_;
  std::string source_;
};

}  // namespace

extern const Check kTrailerMismatch{
    .code = {"TRAILER_MISMATCH", "a control total disagrees with the rows",
             "A column whose `equals` holds a count or a sum states another figure than the rows "
             "give. Rows were lost, added or changed on the way, so every record waits. A total is "
             "not judged when one of its amounts cannot be read: that has a finding of its own."},
    .subject = Subject::each_column,
    .parameter = "",
    .bind = bind<ControlTotal>,
    .layout_only = true,
};

}  // namespace flatproof::checks

#include <algorithm>

#include "checks/codes.hpp"
#include "checks/equality.hpp"
#include "spec/functions.hpp"

namespace flatproof::checks {
namespace {

/// Whether it is a count of rows, or several added together.
bool counts_rows(const spec::Expression& total) {
  if (total.aggregate)
    return !total.aggregate->value && total.aggregate->over != spec::Aggregate::Over::group;
  return total.function != nullptr && total.function->name == "+" &&
         std::ranges::all_of(total.operands, counts_rows);
}

class ControlTotal : public Equality {
 public:
  explicit ControlTotal(const Binding& binding)
      : Equality(binding), spec_(binding.spec), table_(binding.spec.table(binding.table).name) {}

  [[nodiscard]] std::optional<std::pair<Message, Message>> figures(
      const Scope& row) const override {
    spec::Scratch scratch;
    const spec::Value said = evaluate(stated(), row, scratch);
    const spec::Value found = evaluate(expected(), row, scratch);
    if (!said.known() || !found.known() || stated().type != spec::Type::number) return std::nullopt;

    // A right trailer would show the computed total too, so that is no secret unless it is one
    // row's.
    const spec::Aggregate* only = expected().aggregate.get();
    const bool is_one_amount =
        expected().sensitive && only != nullptr && !row.lines_adding(*only, found.number()).empty();
    return std::pair(figure(said.number(), stated().sensitive),
                     figure(found.number(), stated().sensitive || is_one_amount));
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const auto shown = figures(row);
    if (!shown) return Equality::describe(row);
    const auto& [says, has] = *shown;

    spec::Scratch scratch;
    const spec::Value said = evaluate(stated(), row, scratch);
    const spec::Value found = evaluate(expected(), row, scratch);
    const spec::Aggregate* only = expected().aggregate.get();
    const Decimal excess = said.number() - found.number();
    if (only != nullptr && only->over == spec::Aggregate::Over::table && !only->value &&
        !only->where) {
      return {
          Message("{} says {} {} row{}; the {} has {}", table_, says, spec_.table(only->table).name,
                  said.number() == Decimal::of(1) ? "" : "s", row.extent(), has),
          explain_count(excess)};
    }
    const spec::Column& column = *row.field(stated().column).column;
    return {
        Message("{} says {} is {}; the {} gives {}, a difference of {}", table_, column.name, says,
                row.extent(), has, figure(abs(excess), stated().sensitive || expected().sensitive)),
        excess.exact() ? explain_sum(row, column, said.number(), found.number()) : Message()};
  }

 private:
  [[nodiscard]] static Message explain_count(const Decimal& excess) {
    if (excess == Decimal::of(2))
      return Message("the difference is 2: the sender may count the header and the trailer too");
    if (excess == Decimal::of(1))
      return Message(
          "the difference is 1: a row is lost, or the sender counts the header or the trailer too");
    return Message("the difference is {}: rows were {}", Datum(to_string(abs(excess)), false),
                   excess.units > 0 ? "lost" : "added or repeated");
  }

  /// The first explanation that fits exactly.
  [[nodiscard]] Message explain_sum(const Scope& row, const spec::Column& column,
                                    const Decimal& said, const Decimal& found) const {
    if (counts_rows(expected())) return explain_count(said - found);
    if (said == -found) return Message("only the sign differs");
    for (const int factor : {100, 10, 1000}) {
      const Decimal larger = Decimal::of(factor);
      if (said.units != 0 && (said == found * larger || said * larger == found)) {
        return Message(
            "they differ by a factor of {}: check the `scale` of the total and of its amounts",
            factor);
      }
    }
    if (column.span.width > 0 && column.span.width < Decimal::kMaxScale) {
      const Decimal capacity =
          parse_number("1" + std::string(column.span.width, '0'), column.number);
      if (capacity.exact() && found % capacity == said) {
        return Message("the total overflows its {} digits, and the sender kept the last of them",
                       column.span.width);
      }
    }
    return explain_by_one_row(row, said - found);
  }

  [[nodiscard]] Message explain_by_one_row(const Scope& row, const Decimal& excess) const {
    const spec::Aggregate* only = expected().aggregate.get();
    // The two totals give the amount away, so naming its row would tell a secret.
    if (only == nullptr || !only->value || (expected().sensitive && !stated().sensitive)) return {};
    // A repeated row gives two lines; any more, and the match is chance.
    const auto lines_with = [&](const Decimal& amount) {
      Names lines;
      for (const std::uint64_t line : row.lines_adding(*only, amount))
        lines.push_back(std::to_string(line));
      return lines.size() > 2 ? "" : listed(lines, "and on line");
    };
    if (const std::string lines = lines_with(-excess); !lines.empty()) {
      return Message(
          "the difference is exactly the amount on line {}: that row is repeated, or the total "
          "leaves it out",
          lines);
    }
    if (const std::string lines = lines_with(excess); !lines.empty()) {
      return Message(
          "the difference is exactly the amount on line {}: the total counts it twice, or a like "
          "row is lost",
          lines);
    }
    const std::string lines = lines_with(-excess / Decimal::of(2));
    return lines.empty()
               ? Message()
               : Message("the total takes the amount on line {} with the other sign", lines);
  }

  const spec::Spec& spec_;
  std::string table_;
};

}  // namespace

extern const Check kTrailerMismatch{
    .code = codes::kTrailerMismatch,
    .subject = Subject::each_column,
    .parameter = "",
    .bind = bind<ControlTotal>,
    .is_implied = true,
};

}  // namespace flatproof::checks

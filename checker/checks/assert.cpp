#include <algorithm>

#include "checks/check.hpp"
#include "spec/parse_expression.hpp"
#include "spec/typing.hpp"

namespace flatproof::checks {
namespace {

using Op = spec::Expression::Op;

bool asks_about_presence(const spec::Expression& condition) {
  bool asks = false;
  for_each_node(condition, [&](const spec::Expression& node) {
    const bool empty_text =
        node.op == Op::literal && node.type == spec::Type::text && node.text.empty();
    asks |= node.op == Op::is_blank || node.op == Op::coalesce || empty_text;
  });
  return asks;
}

/// Whether a blank in the rule's own column makes the whole condition blank anyway.
bool lapses_when_blank(const spec::Expression& node, const Binding& binding) {
  if (node.op == Op::column) {
    return node.type != spec::Type::text && node.column.reach == spec::Reach::own &&
           node.column.column == binding.columns[0];
  }
  return (node.op == Op::compare || node.op == Op::call) &&
         std::ranges::any_of(node.operands,
                             [&](auto& each) { return lapses_when_blank(each, binding); });
}

class Assert : public ConditionTest {
 public:
  explicit Assert(const Binding& binding)
      : spec_(binding.spec), source_(binding.parameter().text()) {
    spec::Expression asserted = parse_expression(binding.parameter(), spec::Type::boolean,
                                                 binding.spec, binding.rule.table);
    if (!binding.columns.empty() && !asks_about_presence(asserted) &&
        !lapses_when_blank(asserted, binding)) {
      const spec::Expression subject = column_as(spec::Type::text, binding.ref(), binding.column());
      asserted = spec::operation("or", {std::move(asserted), spec::operation("blank", {subject})});
    }
    require(std::move(asserted));
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    spec::Scratch scratch;
    const spec::Value value = evaluate(condition(), row, scratch);
    return {value.failed() ? Message("`{}` cannot be worked out: {}", source_, value.text())
                           : Message("`{}` does not hold", source_),
            inputs(row)};
  }

 private:
  /// What a reader would call a field or a total; empty for any other node.
  [[nodiscard]] std::string label(const spec::Expression& node) const {
    if (node.aggregate) return node.aggregate->value ? "the sum" : "the count";
    if (node.op != Op::column) return {};
    const spec::Table& table = spec_.table(node.column.table);
    const std::string& name = table.column(node.column.column).name;
    if (node.column.reach == spec::Reach::previous) return "the previous " + name;
    return node.column.reach == spec::Reach::own ? name : table.name + "." + name;
  }

  /// "here hours is `41` and rate is blank"
  [[nodiscard]] Message inputs(const Scope& row) const {
    constexpr std::size_t kMostShown = 6;
    Message all;
    Names seen;
    for_each_node(condition(), [&](const spec::Expression& node) {
      const std::string name = label(node);
      if (name.empty() || seen.size() == kMostShown) return;
      if (!node.aggregate && std::ranges::contains(seen, name)) return;
      seen.push_back(name);
      spec::Scratch scratch;
      const std::string text = to_string(evaluate(node, row, scratch), node.type);
      const Message one = text.empty() ? Message("{} is blank", name)
                                       : Message("{} is `{}`", name, Datum(text, node.sensitive));
      all = all.empty() ? Message("here {}", one) : Message("{}, {}", all, one);
    });
    return all;
  }

  const spec::Spec& spec_;
  std::string source_;
};

}  // namespace

extern const Check kAssert{
    .code = {"ASSERT", "an expression is false",
             "The parameter is a condition on the row, the rows around it or its record's totals. "
             "It passes if it rests on a blank number or date, and also if the rule's own `column` "
             "is blank, unless it asks about blanks itself. Overflow and division by zero fail."},
    .subject = Subject::label,
    .parameter = R"("end_date >= start_date")",
    .bind = bind<Assert>,
};

}  // namespace flatproof::checks

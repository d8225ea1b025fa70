#include "generate/nudge.hpp"

namespace flatproof::generate {

using spec::Expression;
using spec::Type;

namespace {

std::vector<const Expression*> own_fields_in(const Expression& side) {
  std::vector<const Expression*> fields;
  for_each_node(side, [&](const Expression& node) {
    if (node.op == Expression::Op::column && node.column.reach == spec::Reach::own)
      fields.push_back(&node);
  });
  return fields;
}

}  // namespace

std::vector<const Expression*> comparisons_in(const plan::Rule& rule) {
  std::vector<const Expression*> found;
  if (rule.condition == nullptr) return found;
  for_each_node(*rule.condition, [&](const Expression& node) {
    if (node.op == Expression::Op::compare) found.push_back(&node);
  });
  return found;
}

std::optional<Decimal> gap_to_turn(const Expression& comparison, const spec::Scope& row,
                                   Random& random) {
  spec::Scratch scratch;
  const Type type = comparison.operands[0].type;
  const spec::Value left = evaluate(comparison.operands[0], row, scratch);
  const spec::Value right = evaluate(comparison.operands[1], row, scratch);
  if ((type != Type::number && type != Type::date) || !left.known() || !right.known())
    return std::nullopt;
  const unsigned wanted =
      evaluate(comparison, row, scratch).is_true() ? ~comparison.outcomes : comparison.outcomes;
  const Decimal gap = right.number() - left.number();
  const bool only_equal = (wanted & (Expression::kLess | Expression::kGreater)) == 0;
  if (only_equal || ((wanted & Expression::kEqual) != 0 && random.one_in(4))) return gap;
  const Decimal step = type == Type::date
                           ? Decimal::of(kSecondsPerDay * Int128{random.between(1, 400)})
                           : Decimal::of(1, random.one_in(2) ? gap.scale : 0);
  const bool goes_up = (wanted & Expression::kGreater) != 0 &&
                       ((wanted & Expression::kLess) == 0 || random.one_in(2));
  return goes_up ? gap + step : gap - step;
}

std::optional<Nudge> nudge(const plan::Rule& rule, const compose::RowScope& row, Random& random) {
  std::vector<const Expression*> comparisons = comparisons_in(rule);
  random.shuffle(comparisons);
  spec::Scratch scratch;
  for (const Expression* comparison : comparisons) {
    const std::size_t first = random.below(2);
    for (const std::size_t side : {first, 1 - first}) {
      const std::vector<const Expression*> fields = own_fields_in(comparison->operands[side]);
      if (fields.empty()) continue;
      const Expression* field = random.pick(fields);
      spec::Value value = evaluate(comparison->operands[1 - side], row, scratch);
      if (field->type != comparison->operands[side].type || !value.known()) continue;
      if (const auto gap = gap_to_turn(*comparison, row, random)) {
        // In a sum or a difference, the field may count either way.
        const bool adds = (side == 0) != (fields.size() > 1 && random.one_in(3));
        const spec::Value now = evaluate(*field, row, scratch);
        if (now.known()) value = spec::Value::of(adds ? now.number() + *gap : now.number() - *gap);
      }
      auto text = value.known() ? write::spell(value, field->type, *row.field(field->column).column)
                                : std::nullopt;
      if (text) return Nudge{field->column.column, std::move(*text)};
    }
  }
  return std::nullopt;
}

}  // namespace flatproof::generate

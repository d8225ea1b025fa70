#include "generate/nudge.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>

#include "spec/functions.hpp"
#include "value/text.hpp"

namespace flatproof::generate {

using spec::Expression;
using spec::Type;

namespace {

std::vector<const Expression*> own_fields_in(const Expression& side) {
  std::vector<const Expression*> fields;
  for_each_node(side, [&](const Expression& node) {
    if (node.op == Expression::Op::column && node.column.reach == spec::Reach::own &&
        !spec::is_derived(node.column.column))
      fields.push_back(&node);
  });
  return fields;
}

/// The next text with digits and letters in the same places, as an odometer counts.
std::string successor(std::string text) {
  for (std::size_t end = text.size(); end > 0; --end) {
    char& c = text[end - 1];
    if (!absl::ascii_isalnum(to_byte(c))) continue;
    const std::size_t wraps = std::string_view("9Zz").find(c);
    c = wraps == std::string_view::npos ? static_cast<char>(c + 1) : "0Aa"[wraps];
    if (wraps == std::string_view::npos) break;
  }
  return text;
}

/// A field with the other side's text worked into it. `part` is what its own side makes of it.
std::string spliced(std::string field, std::string_view part, std::string_view other,
                    const Expression& test, Random& random) {
  if (test.op == Expression::Op::compare && test.outcomes != Expression::kEqual &&
      ((test.outcomes & Expression::kEqual) == 0 || random.one_in(2)))
    return successor(std::string(other));
  const std::size_t size = std::min(other.size(), field.size());
  if (test.op == Expression::Op::compare) {
    const std::size_t at = random.one_in(2) ? field.find(part) : field.rfind(part);
    return at == std::string::npos ? std::string(other) : field.replace(at, part.size(), other);
  }
  return field.replace(test.function->name == "ends_with" ? field.size() - size : 0, size, other);
}

/// The comparisons and the searches for text; first, most often, those that go the rule's way.
std::vector<const Expression*> tests_in(const plan::Rule& rule, const spec::Scope& row,
                                        Random& random) {
  std::vector<const Expression*> tests;
  if (rule.condition == nullptr) return tests;
  for_each_node(*rule.condition, [&](const Expression& node) {
    const bool finds_text =
        node.function != nullptr && node.type == Type::boolean && node.operands.size() == 2;
    if (node.op == Expression::Op::compare || finds_text) tests.push_back(&node);
  });
  random.shuffle(tests);
  if (tests.size() < 2 || random.one_in(8)) return tests;
  spec::Scratch scratch;
  const bool holds = evaluate(*rule.condition, row, scratch).is_true();
  std::ranges::stable_partition(
      tests, [&](auto* each) { return evaluate(*each, row, scratch).is_true() == holds; });
  return tests;
}

/// A text for `field`, which one side of a test reads.
std::optional<std::string> turning(const Expression& test, std::size_t side,
                                   const Expression& field, bool is_alone,
                                   const compose::RowScope& row, Random& random) {
  spec::Scratch scratch;
  const Type type = test.operands[side].type;
  spec::Value value = evaluate(test.operands[1 - side], row, scratch);
  const bool counts_days = field.type == Type::date && type == Type::number;
  if ((field.type != type && !counts_days) || !value.known()) return std::nullopt;
  if (type == Type::text) {
    const std::string other(value.text());
    const spec::Value part = evaluate(test.operands[side], row, scratch);
    std::string text = spliced(std::string(row.field(field.column).text),
                               part.known() ? part.text() : "", other, test, random);
    return is_utf8(text) ? text : other;
  }
  if (auto gap = gap_to_turn(test, row, random)) {
    // It may be days, months or years that are counted.
    constexpr std::array kDays{1, 1, 30, 365};
    if (counts_days) gap = *gap * Decimal::of(Int128{kSecondsPerDay} * random.pick(kDays));
    // In a sum or a difference, the field may count either way.
    const bool adds = (side == 0) != (!is_alone && random.one_in(3));
    const spec::Value now = evaluate(field, row, scratch);
    if (now.known()) value = spec::Value::of(adds ? now.number() + *gap : now.number() - *gap);
  }
  return value.known() ? write::spell(value, field.type, *row.field(field.column).column)
                       : std::nullopt;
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
  for (const Expression* test : tests_in(rule, row, random)) {
    const std::size_t first = test->op == Expression::Op::compare ? random.below(2) : 0;
    for (const std::size_t side : {first, 1 - first}) {
      const std::vector<const Expression*> fields = own_fields_in(test->operands[side]);
      if (fields.empty()) continue;
      const Expression& field = *random.pick(fields);
      if (auto text = turning(*test, side, field, fields.size() == 1, row, random))
        return Nudge{field.column.column, std::move(*text)};
    }
  }
  return std::nullopt;
}

}  // namespace flatproof::generate

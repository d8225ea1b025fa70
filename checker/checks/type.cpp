#include "checks/date.hpp"
#include "checks/near_miss.hpp"
#include "spec/read_value.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

using spec::ColumnType;

/// The key that would make a number of `text`, if one would.
Message help_for_number(std::string_view text, const NumberFormat& format) {
  const auto reads = [&](auto change) {
    NumberFormat other = format;
    change(other);
    return parse_number(text, other).exact();
  };
  if (format.implied_places > 0 && reads([](auto& other) { other.whole = false; })) {
    return Message("`scale` means that the decimal point is implied, not written");
  }
  if (reads([](auto& other) { other.sign = Sign::trailing; })) {
    return Message("sign = \"trailing\" would read it");
  }
  if (text.size() > 3 && reads([](auto& other) { other.sign = Sign::overpunch; })) {
    return Message("if its last character holds the sign, set sign = \"overpunch\"");
  }
  const char other_mark = format.decimal_mark == '.' ? ',' : '.';
  const bool grouped = reads([&](auto& other) { other.thousands_mark = other_mark; });
  const bool decimal = reads([&](auto& other) { other.decimal_mark = other_mark; });
  if (grouped && decimal) {
    return Message("its `{0}` could be decimal_mark = \"{0}\" or thousands_mark = \"{0}\"",
                   other_mark);
  }
  if (grouped || decimal) {
    return Message("{}_mark = \"{}\" would read it", grouped ? "thousands" : "decimal", other_mark);
  }
  if (reads([&](auto& other) {
        other.thousands_mark = std::exchange(other.decimal_mark, other_mark);
      })) {
    return Message("decimal_mark = \"{}\" and thousands_mark = \"{}\" would read it", other_mark,
                   format.decimal_mark);
  }
  return near_miss(text, [&](auto tried) { return parse_number(tried, format).exact(); });
}

class Number : public ColumnTest {
 public:
  Number(const Binding& binding, ColumnType type)
      : ColumnTest(binding),
        format_(binding.column().number),
        integer_(type == ColumnType::integer) {
    format_.whole |= integer_;
  }

  void find_failures(Rows& rows, RowList& failures) const override {
    const Decimal* number = rows.numbers(column(), format_).data();
    reject_cells(rows, failures,
                 [&](const Cell&) { return (number++)->state != Decimal::State::unknown; });
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const char* noun = integer_ ? "an integer" : "a decimal number";
    if (format_.whole && format_.sign == Sign::none) noun = "all digits";
    return {Message("{} `{}` is not {}", name(), field(row).datum(), noun),
            help_for_number(field(row).text, format_)};
  }

  [[nodiscard]] std::string identity() const override { return format_.whole ? "whole" : "number"; }

 private:
  NumberFormat format_;
  bool integer_;
};

class Boolean : public ColumnTest {
 public:
  explicit Boolean(const Binding& binding) : ColumnTest(binding) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    const std::uint64_t yes = load_word("true\0\0\0\4");
    const std::uint64_t no = load_word("false\0\0\5");
    reject_cells(rows, failures, [=](const Cell& cell) {
      const std::uint64_t lower = load_word(cell.data) | each_byte(0x20);
      const std::uint32_t size = std::min(cell.size, 6U);
      const std::uint64_t word = (lower & first_bytes(size).front) | (std::uint64_t{size} << 56U);
      // One branch for both words: which of them comes cannot be predicted.
      return std::min(word ^ yes, word ^ no) == 0 || parse_boolean(cell.text());
    });
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    return {Message("{} `{}` is not true, false, 1 or 0", name(), field(row).datum())};
  }

  [[nodiscard]] std::string identity() const override { return "boolean"; }
};

std::unique_ptr<Test> bind_type(const Binding& binding) {
  const spec::Column& column = binding.column();
  const ColumnType type =
      binding.rule.from_layout ? column.type : spec::read_column_type(binding.parameter());
  switch (type) {
    case ColumnType::text:
      binding.parameter().fail("every value is text, so this rule could never fail");
    case ColumnType::boolean:
      return std::make_unique<Boolean>(binding);
    case ColumnType::date:
      return date_test(binding, column.type == type ? column.date : DateFormat());
    case ColumnType::datetime:
      return date_test(binding, column.type == type ? column.date : std::nullopt);
    default:
      return std::make_unique<Number>(binding, type);
  }
}

}  // namespace

extern const Check kType{
    .code = {"TYPE", "a value is not of its type",
             "The types are `integer`, `decimal` (no exponent), `boolean` (true or false in any "
             "case, 1 or 0), `date` (YYYY-MM-DD) and `datetime` (ISO 8601). The column's own "
             "`sign`, `scale`, marks and `format` apply. A layout's `type` is this same check."},
    .subject = Subject::each_column,
    .parameter = R"("decimal")",
    .bind = bind_type,
};

}  // namespace flatproof::checks

#include <algorithm>

#include <fmt/core.h>

#include "checks/date.hpp"
#include "checks/near_miss.hpp"
#include "logic/spellings.hpp"
#include "spec/read_value.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

using spec::ColumnType;

/// Another way to write numbers, and the keys that accept it.
struct Spelling {
  std::string name;
  std::string keys;
  NumberFormat format;

  [[nodiscard]] bool reads(std::string_view text) const {
    return parse_number(text, format).exact();
  }
};

std::vector<Spelling> other_spellings(const NumberFormat& own) {
  std::vector<Spelling> spellings;
  const auto add = [&](std::string name, std::string keys) -> NumberFormat& {
    return spellings.emplace_back(Spelling{std::move(name), std::move(keys), own}).format;
  };
  if (own.implied_places > 0) add("a decimal point", "taking out `scale`").whole = false;
  add("the sign at the end", "sign = \"trailing\"").sign = Sign::trailing;
  for (const char decimal : {own.decimal_mark, own.decimal_mark == '.' ? ',' : '.'}) {
    const std::string decimal_key = fmt::format("decimal_mark = \"{}\"", decimal);
    const bool same = decimal == own.decimal_mark;
    const char* decimal_name = decimal == ',' ? "decimal commas" : "decimal points";
    if (!same) add(decimal_name, decimal_key).decimal_mark = decimal;
    for (const char thousands : {decimal == '.' ? ',' : '.', ' ', '\''}) {
      const std::string key = fmt::format("thousands_mark = \"{}\"", thousands);
      NumberFormat& format = same ? add("thousands separators", key)
                                  : add(fmt::format("{} and thousands separators", decimal_name),
                                        fmt::format("{} with {}", decimal_key, key));
      format.decimal_mark = decimal;
      format.thousands_mark = thousands;
    }
  }
  return spellings;
}

/// The first two that fit, if they disagree on what the first value is: `1,234` is ambiguous.
std::string keys_that_fit(const std::vector<Spelling>& fitting, std::string_view text) {
  const auto differs = std::ranges::find_if(fitting, [&](const Spelling& other) {
    return parse_number(text, other.format) != parse_number(text, fitting[0].format);
  });
  return differs == fitting.end() ? fitting[0].keys
                                  : fmt::format("{} or {}", fitting[0].keys, differs->keys);
}

class Number : public ColumnTest {
 public:
  Number(const Binding& binding, ColumnType type)
      : ColumnTest(binding),
        format_(binding.column().number),
        integer_(type == ColumnType::integer) {
    format_.whole |= integer_;
    others_ = other_spellings(format_);
  }

  void find_failures(Rows& rows, RowList& failures) const override {
    const auto numbers = rows.numbers(column(), format_);
    const auto cells = rows.filled(column());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i].state == Decimal::State::unknown) failures.push_back(cells[i].row);
    }
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.matches(text, logic::number_pattern(format_));
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const char* noun = integer_ ? "an integer" : "a decimal number";
    if (format_.whole && format_.sign == Sign::none) noun = "all digits";
    return {Message("{} `{}` is not {}", name(), field(row).datum(), noun),
            help_for(field(row).text)};
  }

  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override {
    std::vector<Spelling> fitting = others_;
    std::erase_if(fitting, [&](const Spelling& other) {
      // A value that passes as it is speaks against the habit, unless the habit would leave it
      // alone.
      const auto unchanged = [&](std::string_view text) {
        const bool ungrouped = other.format.thousands_mark != format_.thousands_mark &&
                               abs(parse_number(text, format_)) >= Decimal::of(1000);
        return other.reads(text) && !ungrouped &&
               (other.format.sign == format_.sign || !text.starts_with('-'));
      };
      return !sample.is_explained_by([&](auto text) { return other.reads(text); }) ||
             !std::ranges::all_of(sample.passing, unchanged);
    });
    if (fitting.empty()) return spreadsheet_habit(name(), sample, [](auto) { return false; });
    return Habit{{Message("the numbers in {} are written with {}", name(), fitting[0].name),
                  Message("{} would read them", keys_that_fit(fitting, sample.failing[0]))},
                 [spelling = fitting[0]](std::string_view text) { return spelling.reads(text); }};
  }

  [[nodiscard]] std::string identity() const override { return format_.whole ? "whole" : "number"; }

 private:
  [[nodiscard]] Message help_for(std::string_view text) const {
    std::vector<Spelling> fitting;
    std::ranges::copy_if(others_, std::back_inserter(fitting),
                         [&](auto& other) { return other.reads(text); });
    if (!fitting.empty()) return Message("{} would read it", keys_that_fit(fitting, text));
    if (text.size() > 3 && parse_number(text, {.whole = true, .sign = Sign::overpunch}).exact()) {
      return Message("if its last character holds the sign, set sign = \"overpunch\"");
    }
    return near_miss(text, [&](auto tried) { return parse_number(tried, format_).exact(); });
  }

  std::vector<Spelling> others_;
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

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return claims.matches(text, logic::kBooleanPattern);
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

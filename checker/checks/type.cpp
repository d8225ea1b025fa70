#include <algorithm>

#include "checks/date.hpp"
#include "checks/near_miss.hpp"
#include "checks/other_spellings.hpp"
#include "logic/spellings.hpp"
#include "spec/read_value.hpp"
#include "value/text.hpp"

namespace flatproof::checks {
namespace {

using spec::ColumnType;

bool reads(const NumberFormat& format, std::string_view text) {
  return parse_number(text, format).exact();
}

class Number : public ColumnTest {
 public:
  Number(const Binding& binding, ColumnType type)
      : ColumnTest(binding),
        format_(binding.column().number),
        integer_(type == ColumnType::integer) {
    format_.whole |= integer_;
    others_ = other_spellings(format_, {});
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
    std::vector<NumberFormat> fitting = other_spellings(format_, sample.failing);
    std::erase_if(fitting, [&](const NumberFormat& other) {
      // A value that passes as it is speaks against the habit, unless the habit would leave it
      // alone.
      const auto unchanged = [&](std::string_view text) {
        const bool ungrouped = other.thousands_mark != format_.thousands_mark &&
                               abs(parse_number(text, format_)) >= Decimal::of(1000);
        return reads(other, text) && !ungrouped;
      };
      return !sample.is_explained_by([&](auto text) { return reads(other, text); }) ||
             !std::ranges::all_of(sample.passing, unchanged);
    });
    if (fitting.empty()) return spreadsheet_habit(name(), sample, [](auto) { return false; });
    const auto reach = [&](const NumberFormat& other) {
      return std::ranges::count_if(sample.failing, [&](auto text) { return reads(other, text); });
    };
    const auto most = reach(std::ranges::max(fitting, {}, reach));
    std::erase_if(fitting, [&](const NumberFormat& other) { return reach(other) < most; });
    return Habit{
        {Message("the numbers in {} are written with {}", name(), difference(format_, fitting[0])),
         Message("{} would read them", keys_that_fit(format_, fitting, sample.failing[0]))},
        [other = fitting[0]](std::string_view text) { return reads(other, text); }};
  }

  [[nodiscard]] std::string identity() const override { return format_.whole ? "whole" : "number"; }

 private:
  [[nodiscard]] Message help_for(std::string_view text) const {
    std::vector<NumberFormat> fitting;
    const auto add_fitting = [&](const std::vector<NumberFormat>& others) {
      std::ranges::copy_if(others, std::back_inserter(fitting),
                           [&](const NumberFormat& other) { return reads(other, text); });
    };
    if (as_shown_in({&text, 1}, format_) == format_) {
      add_fitting(others_);
    } else {
      add_fitting(other_spellings(format_, {&text, 1}));
    }
    if (!fitting.empty())
      return Message("if the whole column is written so, {} would read it",
                     keys_that_fit(format_, fitting, text));
    if (text.size() > 3 && parse_number(text, {.whole = true, .sign = Sign::overpunch}).exact()) {
      return Message("if its last character holds the sign, set sign = \"overpunch\"");
    }
    return near_miss(text, [&](auto tried) { return reads(format_, tried); });
  }

  std::vector<NumberFormat> others_;  // for a text with no currency or brackets of its own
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
             "`sign`, `scale`, marks, `currency` and `format` apply. A layout's `type` is this "
             "same check."},
    .subject = Subject::each_column,
    .parameter = R"("decimal")",
    .bind = bind_type,
};

}  // namespace flatproof::checks

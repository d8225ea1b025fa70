#include "checks/date.hpp"

#include <algorithm>

#include "logic/spellings.hpp"
#include "spec/read_value.hpp"

namespace flatproof::checks {
namespace {

/// The usual formats that read a value, or most of a column's, as real dates.
std::vector<DateFormat> formats_that_fit(const std::function<bool(const DateFormat&)>& reads) {
  const auto compiled = [](std::initializer_list<const char*> patterns) {
    return std::vector<DateFormat>(patterns.begin(), patterns.end());
  };
  // Once two digits fit, that one digit would too is no news.
  static const std::array tiers{
      compiled({"YYYY-MM-DD", "YYYYMMDD", "YYYY/MM/DD", "YYYY.MM.DD", "MM/DD/YYYY", "DD/MM/YYYY",
                "DD.MM.YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "MMDDYYYY", "DDMMYYYY", "DD-MMM-YYYY",
                "DD-MMM-YY", "YYYY-MM-DD HH:MM:SS", "YYYY-MM-DDTHH:MM:SS", "YYYY-MM-DDTHH:MM:SSZ"}),
      compiled({"M/D/YYYY", "D/M/YYYY", "D.M.YYYY", "YYYY-M-D", "YYYY/M/D", "M/D/YY", "D/M/YY",
                "D.M.YY", "D-MMM-YY", "D-MMM-YYYY", "D MMM YYYY", "MMM D, YYYY", "M/D/YYYY H:MM",
                "D/M/YYYY H:MM"})};
  std::vector<DateFormat> fitting;
  for (const auto& tier : tiers) {
    if (fitting.empty()) std::ranges::copy_if(tier, std::back_inserter(fitting), reads);
  }
  return fitting;
}

std::string patterns_of(const std::vector<DateFormat>& formats) {
  Names patterns;
  for (const DateFormat& format : formats) patterns.push_back(toml_string(format.pattern()));
  return listed(patterns, "or");
}

/// Days from 1900, as a spreadsheet keeps dates; these are the years 1927 to 2091.
bool is_serial_day(std::string_view text) {
  return text.size() == 5 && text[0] >= '1' && text[0] <= '6' &&
         std::ranges::all_of(text, is_digit);
}

class Date : public ColumnTest {
 public:
  Date(const Binding& binding, std::optional<DateFormat> format)
      : ColumnTest(binding), format_(std::move(format)) {}

  void find_failures(Rows& rows, RowList& failures) const override {
    if (!format_) {
      reject_cells(rows, failures, [](auto& cell) { return parse_iso_datetime(cell.text()); });
      return;
    }
    reject_cells(rows, failures, [&format = *format_](const Cell& cell) {
      return format.surely_accepts(cell) || format.parse(cell.text());
    });
  }

  [[nodiscard]] logic::Claim claim_of_filled(logic::Claims& claims,
                                             logic::Variable text) const override {
    return is_date(claims, text, format_);
  }

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const spec::Field value = field(row);
    const auto fitting =
        formats_that_fit([&](auto& format) { return format.parse(value.text).has_value(); });
    const Message help =
        fitting.empty() ? Message()
                        : Message("if the whole column is written so, format = {} would read it",
                                  patterns_of(fitting));
    if (!format_) {
      return {Message("{} `{}` is not an ISO 8601 date and time, such as 2025-01-31T09:30:00",
                      name(), value.datum()),
              help};
    }
    const char* noun = format_->has_time() ? "time" : "date";
    if (format_->spells(value.text)) {
      return {Message("{} `{}` is not a real {}", name(), value.datum(), noun), help};
    }
    return {Message("{} `{}` is not a {} in the format {}", name(), value.datum(), noun,
                    format_->pattern()),
            help};
  }

  [[nodiscard]] std::optional<Habit> find_habit(const Sample& sample) const override {
    const auto fitting = formats_that_fit([&](const DateFormat& format) {
      const auto reads = [&](std::string_view text) { return format.parse(text).has_value(); };
      const auto read = std::ranges::count_if(sample.failing, reads) +
                        std::ranges::count_if(sample.passing, reads);
      // A looser format reads the sound values too, which proves nothing unless many fail.
      const std::size_t all = sample.failing.size() + sample.passing.size();
      return sample.is_explained_by(reads) && sample.failing.size() * 3 >= all &&
             static_cast<std::size_t>(read) * 10 >= all * 9;
    });
    if (fitting.empty()) {
      if (!sample.passing.empty() || !sample.is_explained_by(is_serial_day)) return std::nullopt;
      return Habit{{Message("{} holds a spreadsheet's day numbers, not dates", name()),
                    Message("format the column as dates before saving")},
                   is_serial_day};
    }
    return Habit{
        {Message("the dates in {} are written as {}, not {}", name(), patterns_of(fitting),
                 format_ ? toml_string(format_->pattern()) : "ISO 8601"),
         Message("give the column format = {}{}", toml_string(fitting[0].pattern()),
                 fitting.size() > 1
                     ? ", or the other: ask the sender whether day or month comes first"
                     : "")},
        [format = fitting[0]](std::string_view text) { return format.parse(text).has_value(); }};
  }

  [[nodiscard]] std::string identity() const override {
    return "date " + (format_ ? format_->pattern() : "");
  }

 private:
  std::optional<DateFormat> format_;
};

std::unique_ptr<Test> bind_date(const Binding& binding) {
  const auto& own_format = binding.column().date;
  if (!binding.rule.parameter && own_format) return date_test(binding, own_format);
  return date_test(binding, spec::read_date_format(binding.parameter()));
}

}  // namespace

std::unique_ptr<Test> date_test(const Binding& binding, std::optional<DateFormat> format) {
  return std::make_unique<Date>(binding, std::move(format));
}

extern const Check kDate{
    .code = {"DATE", "a value is not a real date in its format",
             "The value must have exactly the format's digits and be a day of the Gregorian "
             "calendar, so 2021-1-05 and 1900-02-29 both fail YYYY-MM-DD. A layout's "
             "`type = \"date\"` is this same check."},
    .subject = Subject::each_column,
    .parameter = R"("YYYY-MM-DD")",
    .bind = bind_date,
};

}  // namespace flatproof::checks

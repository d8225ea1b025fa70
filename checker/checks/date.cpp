#include "checks/date.hpp"

#include "spec/read_value.hpp"

namespace flatproof::checks {
namespace {

/// The usual formats that read `text` as a real date.
Names formats_that_fit(std::string_view text) {
  static const std::vector<DateFormat> usual = [] {
    std::vector<DateFormat> formats;
    for (const char* pattern : {"YYYY-MM-DD",
                                "YYYYMMDD",
                                "YYYY/MM/DD",
                                "MM/DD/YYYY",
                                "DD/MM/YYYY",
                                "DD.MM.YYYY",
                                "DD-MM-YYYY",
                                "MM-DD-YYYY",
                                "MMDDYYYY",
                                "DDMMYYYY",
                                "DD-MMM-YYYY",
                                "DD-MMM-YY",
                                "YYYY-MM-DD HH:MM:SS",
                                "YYYY-MM-DDTHH:MM:SS",
                                "M/D/YYYY",
                                "D/M/YYYY",
                                "D.M.YYYY",
                                "YYYY-M-D",
                                "M/D/YY",
                                "D/M/YY",
                                "D MMM YYYY",
                                "MMM D, YYYY"}) {
      formats.emplace_back(pattern);
    }
    return formats;
  }();
  Names fitting;
  for (const DateFormat& format : usual) {
    // Once two digits fit, that one digit would too is no news.
    if (!fitting.empty() && format.pattern() == "M/D/YYYY") break;
    if (format.parse(text)) fitting.push_back(toml_string(format.pattern()));
  }
  return fitting;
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

  [[nodiscard]] Wording describe(const Scope& row) const override {
    const spec::Field value = field(row);
    const Names fitting = formats_that_fit(value.text);
    const Message help =
        fitting.empty() ? Message() : Message("format = {} would read it", listed(fitting, "or"));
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

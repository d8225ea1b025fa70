#include "value/date.hpp"

#include <fmt/core.h>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

std::string read(const char* format, std::string_view text) {
  const auto moment = DateFormat(format).parse(text);
  return moment ? to_iso(*moment) : "no";
}

TEST_CASE("dates must be real, and spelled exactly") {
  CHECK(read("YYYY-MM-DD", "2000-02-29") == "2000-02-29");
  for (const char* bad :
       {"1900-02-29", "2021-04-31", "2021-1-05", "0000-01-01", "2021-01-05 ", "2021/01/05"}) {
    CHECK(read("YYYY-MM-DD", bad) == "no");
  }
  CHECK(read("0YYDDD", "024366") == "2024-12-31");
  CHECK(read("0YYDDD", "023366") == "no");
  CHECK(read("DDMMYY", "311269") == "1969-12-31");
  CHECK(read("M/D/YYYY", "1/5/2021") == "2021-01-05");
  CHECK(read("dd-MMM-yyyy", "05-SEP-2021") == "2021-09-05");
  CHECK(read("YYYYMMDDHHMMSS", "20210105235958") == "2021-01-05T23:59:58");
  CHECK(read("HHMM", "2400") == "no");
  CHECK(read("MMDD", "0229") == "2000-02-29");
  for (const char* bad : {"", "--", "YYYY-QQ", "YYYY-MM-MM", "%Y-%m-%d"})
    CHECK_THROWS_AS(DateFormat(bad), Error);
}

TEST_CASE("ISO 8601 times are compared in UTC") {
  CHECK(to_iso(*parse_iso_datetime("2025-01-01T00:30:00.123+01:00")) == "2024-12-31T23:30:00");
  CHECK(to_iso(*parse_iso_datetime("2025-01-01T09:30Z")) == "2025-01-01T09:30:00");
  for (const char* bad : {"2025-01-01", "2025-01-01 09:30:00", "2025-01-01T25:00:00",
                          "2025-01-01T09:30:00.", "2025-01-01T09:30:00+1"}) {
    CHECK_FALSE(parse_iso_datetime(bad));
  }
}

TEST_CASE("the quick date test accepts only real dates, and all but leap days") {
  const DateFormat format("YYYY-MM-DD");
  for (const int year : {0, 1900, 2023, 2024}) {
    for (int month = 0; month < 100; ++month) {
      for (int day = 0; day < 40; ++day) {
        const std::string text = fmt::format("{:04}-{:02}-{:02}", year, month, day);
        const bool expected = format.parse(text) && !text.ends_with("02-29");
        REQUIRE(format.surely_accepts(Padded({text}).cells()[0]) == expected);
        REQUIRE(format.parse_cell(Padded({text}).cells()[0]) ==
                format.parse(text).value_or(kNoMoment));
      }
    }
  }
  for (std::size_t at = 0; at < 10; ++at) {
    for (int byte = 0; byte < 256; ++byte) {
      std::string text = "2023-11-25";
      text[at] = static_cast<char>(byte);
      if (format.surely_accepts(Padded({text}).cells()[0])) REQUIRE(format.parse(text));
    }
  }
}

}  // namespace
}  // namespace flatproof::tests

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "infer/sheet.hpp"

namespace flatproof::tests {
namespace {

std::string values_in(const std::string& note) {
  return fmt::to_string(fmt::join(infer::values_listed_in({.place = {}, .notes = {note}}), "+"));
}

TEST_CASE("a note that lists values gives them all") {
  const std::vector<std::pair<std::string, std::string>> notes{
      {"Y/N", "Y+N"},
      {"Y or N. Default N", "Y+N"},
      {"Y or blank", "Y"},
      {"Always \"USD\"", "USD"},
      {"401K, 403B, DENT", "401K+403B+DENT"},
      {"One of REG, OVT, or BON", "REG+OVT+BON"},
      {"Plan code (MEAL, CAFE)", "MEAL+CAFE"},
      {"FULL-TIME|PART-TIME", "FULL-TIME+PART-TIME"},
      {"Values: Active, On Leave", "Active+On Leave"},
      {"C (credit) or D (debit)", "C+D"},
      {"'C' for credit, 'D' for debit", "C+D"},
      {"A-Active; T - Terminated", "A+T"},
      {"A=Active T=Left L=Leave of absence", "A+T+L"},
      {"Y = included, N = not included", "Y+N"},
      {"22 = Credit\n27 = Debit, or prenote", "22+27"},
      {"The worker's status. O = Other, P = Permanent.", "O+P"}};
  for (const auto& [note, values] : notes) CHECK(values_in(note) == values);
}

TEST_CASE("a note that may leave a value out, or only looks like a list, gives none") {
  for (const char* note : {"e.g. USD, EUR",
                           "USD, EUR, etc.",
                           "A, B, ...",
                           "Example: ABC, DEF",
                           "Must not be: A, B",
                           "A or B. Use C if the worker has left",
                           "0 = None, 6 = High, 1-5 = Low",
                           "A-Z, 0-9",
                           "N/A",
                           "9,2",
                           "USD",
                           "Always zeros",
                           "Always Numeric",
                           "Must be UNIQUE",
                           "Last, First",
                           "Format: XXX, NNN",
                           "Required for ACH or WIRE payments",
                           "Blank or spaces",
                           "1 - 100 or blank",
                           "Values: 01 - 12, 99",
                           "A: Active, T: Left, Lv: Leave",
                           "REG, OVT. Also BON",
                           "ZIP or blank"}) {
    INFO(note);
    CHECK(values_in(note).empty());
  }
}

}  // namespace
}  // namespace flatproof::tests

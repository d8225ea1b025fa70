#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

TEST_CASE("a draft of a mapping knows short names, and takes no amount for a code") {
  const Sandbox sandbox;
  write_file("layout.toml", R"(version = 1
format = "delimited"
table = [{ name = "row", columns = ["ee_id", { name = "deduction_amt", type = "decimal" }] }])");
  const std::string draft = run({"show", "layout.toml", "--draft", "Submit_Payroll_Input", "--wsdl",
                                 root() / "rules" / "example.wsdl"})
                                .out;
  CHECK_THAT(draft, Contains(R"("Worker_Reference", column = "ee_id")"));
  CHECK_THAT(draft, Contains(R"("Amount", column = "deduction_amt")"));
  CHECK_THAT(draft, Contains(R"("Deduction_Reference", column = "")"));
}

}  // namespace
}  // namespace flatproof::tests

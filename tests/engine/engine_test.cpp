#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <fmt/core.h>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

plan::Plan example(const char* name) { return plan::Plan(spec::load(root() / "rules" / name)); }

std::string fixture(const char* name) { return read_file(root() / "fixtures" / name); }

TEST_CASE("scattered journal lines are judged as a plain model judges them") {
  const plan::Plan plan = plan_of(R"(format = "delimited"
    [[table]]
    name = "line"
    columns = ["key", "part", { name = "debit", type = "decimal" }, { name = "credit", type = "decimal" }]
    [record]
    table = "journal"
    key = ["key", "part"]
    grouped_from = "line"
    [[rule]]
    table = "journal"
    check = "BALANCED"
    parameter = { table = "line", debit = "debit", credit = "credit" }
    [[rule]]
    table = "journal"
    check = "MIN_CHILDREN"
    parameter = { table = "line", min = 2 })");
  holds(200, [&] {
    struct Journal {
      int balance = 0;
      int lines = 0;
    };
    std::map<std::string, Journal> journals;
    std::string text;
    for (int line = *between(1, 60); line > 0; --line) {
      const std::string key = *rc::gen::element<std::string>("a,b", "ab,b", "a,bb", "1,2",
                                                             "a key that is too long to hold,x",
                                                             "a key that is too long to hold,y");
      const int amount = *between(-2, 2);
      // Large enough to leave the packed totals, now and then.
      const char* large = *between(0, 9) == 0 ? "00000000000000000000" : "";
      text += *large != 0 ? fmt::format("{0},7{1},7{1}.0\n", key, large)
                          : fmt::format("{},{},{}\n", key, amount > 0 ? std::to_string(amount) : "",
                                        amount < 0 ? fmt::format("{}.00", -amount) : "");
      journals[key].balance += *large != 0 ? 0 : amount;
      ++journals[key].lines;
    }
    const auto count = [&](auto fails) {
      return static_cast<std::uint64_t>(
          std::ranges::count_if(journals, [&](auto& each) { return fails(each.second); }));
    };
    Summary summary =
        check(plan, {text}, {.threads = 2, .chunk_size = to_u32(*between(1, 200))}).summary;
    RC_ASSERT(summary.records == journals.size());
    RC_ASSERT(summary.by_code["BALANCED"] == count([](Journal each) { return each.balance != 0; }));
    RC_ASSERT(summary.by_code["MIN_CHILDREN"] ==
              count([](Journal each) { return each.lines < 2; }));
    RC_ASSERT(summary.waiting ==
              count([](Journal each) { return each.balance != 0 || each.lines < 2; }));
  });
}

TEST_CASE("repeats are found among enough keys to grow every table, at any thread count") {
  const plan::Plan plan = plan_of(
      "format = 'delimited'\n[[table]]\nname = 'r'\ncolumns = ['id']\n[[rule]]\ncolumn = "
      "'id'\ncheck = 'UNIQUE'");
  std::mt19937 random(1);
  std::string text;
  std::set<std::uint64_t> distinct;
  constexpr std::size_t kRows = 300'000;
  for (std::size_t row = 0; row < kRows; ++row) {
    const std::uint64_t id = random() % 20'000'000;
    distinct.insert(id);
    text += fmt::format("{}{}\n", id % 3 == 0 ? "a rather long prefix " : "", id);
  }
  const Checked alone = check(plan, {text}, {.threads = 1});
  CHECK(alone.findings.size() == kRows - distinct.size());
  CHECK(check(plan, {text}, {.threads = 4, .chunk_size = 50'000}).everything() ==
        alone.everything());
}

TEST_CASE("a repeat names the line of the first, however far that is from the key before it") {
  const plan::Plan plan = plan_of(
      "format = 'delimited'\n[[table]]\nname = 'r'\ncolumns = ['id']\n[record]\nkey = 'id'");
  const Checked checked = check(plan, {"a\nb\n" + std::string(70'000, '\n') + "c\nc\nb\n"});
  CHECK(checked.findings.at(1).wording.message.text(Reveal::values) ==
        "the key `c` is already on line 70003");
  CHECK(checked.findings.at(2).wording.message.text(Reveal::values) ==
        "the key `b` is already on line 2");
}

TEST_CASE("every truncation of a file with a trailer makes all its records wait") {
  const plan::Plan plan = example("payroll.toml");
  const std::string whole = fixture("payroll/sound.dat");
  for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
    const Checked checked = check(plan, {whole.substr(0, size)});
    INFO(size << ": " << checked.everything());
    CHECK(checked.summary.ready() == 0);
    CHECK(checked.summary.errors == 1);
  }
}

TEST_CASE("damage never loses a row, shows a secret or depends on the chunks") {
  const plan::Plan workers = example("workers.toml");
  const plan::Plan payroll = example("payroll.toml");
  holds(1500, [&] {
    const bool fixed = *rc::gen::arbitrary<bool>();
    std::string text = fixture(fixed ? "payroll/sound.dat" : "workers/sound.csv");
    const auto at = static_cast<std::size_t>(*between(0, static_cast<int>(text.size())));
    text.replace(at, *between(0, 2),
                 *rc::gen::element<std::string>("", ",", "\"", "\n", "x", "  ", "\xFF", "\n\n"));
    const plan::Plan& plan = fixed ? payroll : workers;
    const Checked checked = check(plan, {text});
    RC_ASSERT(
        check(plan, {text}, {.threads = 1, .chunk_size = to_u32(*between(1, 90))}).everything() ==
        checked.everything());
    // Only a line end inside quotes can make one row of two lines.
    if (fixed)
      RC_ASSERT(checked.summary.rows + checked.summary.skipped == split(text, '\n').size());
    for (const char* secret : {"KAFO", "ULLE", "12-3456", "45-6789", "73250"}) {
      RC_ASSERT(checked.everything().find(secret) == std::string::npos);
    }
  });
}

TEST_CASE("rows past the limit are refused, and an open quote is given up at it") {
  const plan::Plan plan =
      plan_of("format = 'delimited'\n[[table]]\nname = 'r'\ncolumns = ['a', 'b']");
  CHECK(check(plan, {"a," + std::string(2'000'000, 'x') + "\n"}).findings.empty());
  CHECK_THROWS_WITH(check(plan, {"a,b\n" + std::string(spec::kLongestRow + 1, 'x') + "\n"}),
                    Catch::Contains("data:2: the row is longer"));

  const std::string row = std::string(998, 'x') + ",\n";
  std::string text = "a,\"b\n";
  for (int i = 0; i < 20'000; ++i) text += row;
  const Checked checked = check(plan, {text + "a,b\"\n"});
  CHECK(checked.brief() == "UNCLOSED_QUOTE@1 ESCAPE_MISREAD@20002");
  CHECK(checked.summary.rows == 20'002);
}

TEST_CASE("a long run of empty lines is skipped, and the trailer after it is still seen") {
  const std::string gap(600'000, '\n');
  const Checked checked = check(example("payroll.toml"), {"H20250131\n" + gap + "T00000001" + gap});
  CHECK(checked.brief() == "EMPTY_ROW@2 TRAILER_MISMATCH@600002");
  CHECK(checked.summary.skipped == 1'199'999);
}

TEST_CASE("arithmetic on short codes gives the same in large batches as in small ones") {
  const plan::Plan plan = plan_of(R"(format = "delimited"
    [[table]]
    name = "r"
    columns = [{ name = "code", type = "integer" }]
    [[rule]]
    check = "ASSERT"
    parameter = "code % 7 < 5")");
  for (const char* odd_one : {"1", "x", "105"}) {
    std::string text;
    for (int i = 0; i < 600; ++i) text += (i == 400 ? odd_one : std::to_string(i % 109 - 9)) + "\n";
    CHECK(check(plan, {text}).summary.errors > 100);
    CHECK(check(plan, {text}).everything() == check(plan, {text}, {.chunk_size = 50}).everything());
  }
}

TEST_CASE("text is decoded across the pieces that it is read in") {
  const plan::Plan plan = plan_of(
      "format = 'fixed'\nencoding = 'utf-16le'\n[[table]]\nname = 'r'\ncolumns = [{ name = 'a', "
      "width = 2, constant = 'é😀' }]");
  const std::string row("\xE9\0\x3D\xD8\x00\xDE\n\0", 8);
  std::string text("\n\0\n\0", 4);
  for (int i = 0; i < 20'000; ++i) text += row;
  CHECK(check(plan, {text + std::string("\x3D\xD8\x41\0\n\0", 6) + row}).brief() ==
        "EMPTY_ROW@1 ENCODING@20003");
}

TEST_CASE("UTF-8 with hardly any ASCII is not taken for EBCDIC, wherever its head is cut") {
  const plan::Plan plan =
      plan_of("format = 'delimited'\ntable = [{ name = 't', columns = ['a'] }]");
  for (std::string text : {"", "x", "xx"}) {
    for (int i = 0; i < 40'000; ++i) text += i % 200 == 199 ? "क\n" : "क";
    CHECK(check(plan, {text}).brief().empty());
  }
}

}  // namespace
}  // namespace flatproof::tests

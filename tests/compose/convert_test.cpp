#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include <absl/strings/str_replace.h>
#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "spec/builtin.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;

void check_comes_back(const std::string& spec, const std::string& bytes) {
  write_file("data", bytes);
  const Outcome outcome = run({"convert", spec, "data", "--to", spec});
  INFO(spec << "\n" << outcome.err);
  CHECK(outcome.out == bytes);
}

TEST_CASE("a generated file that is read and written back has the same bytes") {
  const Sandbox sandbox;
  Names specs = all_specs();
  for (const char* name :
       {"arithmetic", "bytes", "json_shares", "kana", "nested_ebcdic", "wide_bytes", "derived"})
    specs.push_back(root() / "tests" / "generate" / "specs" / (std::string(name) + ".toml"));
  for (const std::string& spec : specs) {
    for (int seed = 0; seed < 2 + fewer_if_sanitized(4); ++seed) {
      Names generate{"generate",          spec, "--rows", seed == 2 ? "600" : "25", "--seed",
                     std::to_string(seed)};
      if (seed % 2 == 1) generate.emplace_back("--edge");
      check_comes_back(spec, run(generate).out);
    }
  }
}

TEST_CASE("a file keeps its line ends in its own layout, unless others are asked for") {
  const Sandbox sandbox;
  const std::string file = read_file(root() / "fixtures" / "builtin" / "nacha.txt");
  const std::string with_crlf = absl::StrReplaceAll(file, {{"\n", "\r\n"}});
  const std::string with_none = absl::StrReplaceAll(file, {{"\n", ""}});
  for (const std::string& form : {file, with_none, with_crlf}) check_comes_back("nacha", form);
  CHECK(run({"convert", "nacha", "data", "--to", "nacha", "--line-end", "lf"}).out == file);
  CHECK(run({"convert", "nacha", "data", "--to", "nacha", "--line-end", "none"}).out == with_none);
  CHECK(run({"convert", "nacha", "data", "--to", root() / "layouts/payroll.toml", "--line-end",
             "none"})
            .status == 2);
}

TEST_CASE("each valid public file keeps its values when it is written back") {
  const auto folder = corpus();
  if (!folder) return;
  const Sandbox sandbox;
  int files = 0;
  for (const std::string& line : split(read_file(*folder / "verdicts.tsv"), '\n')) {
    const Names cells = split(line, '\t');
    if (cells[2] != "valid" || !spec::is_builtin(cells[1])) continue;
    const std::string path = *folder / cells[0];
    const Outcome outcome =
        run({"convert", cells[1], path, "--to", cells[1], "--output", "written"});
    INFO(path << outcome.err);
    CHECK(outcome.status == 0);
    CHECK(run({"convert", cells[1], "written", "--to", "csv"}).out ==
          run({"convert", cells[1], path, "--to", "csv"}).out);
    // Only continuation lines, and what follows the last row, are not standard.
    const auto rows_of = [](const std::string& bytes) {
      return bytes.substr(0, bytes.find_last_not_of("\r\n\x1A") + 1);
    };
    if (cells[1] != "bai2") CHECK(rows_of(read_file("written")) == rows_of(read_file(path)));
    ++files;
  }
  CHECK(files >= 30);
}

TEST_CASE("a flat list becomes a NACHA file, with its batches, totals and padding") {
  const Sandbox sandbox;
  write_file("credits.toml", R"(version = 1
    format = "delimited"
    table = [{ name = "entry", columns = ["company_name", "rdfi", "account", "amount", "name", "trace_sequence"] }])");
  write_file("credits.csv",
             "ACME,02100002,123,10.50,Ada,1\nACME,02100002,456,7,Grace,2\nZENITH,02100002,"
             "789,1,Emmy,3\n");
  write_file("bank.toml",
             "version = 1\nextends = 'nacha'\n[[table]]\nname = 'batch_header'\ncolumns = [{ name "
             "= 'batch_number', equals = 'sequence()' }]");
  Names command{"convert", "credits.toml", "credits.csv", "--to", "bank.toml", "--output", "ach"};
  for (const char* setting :
       {"priority=1", "destination=021000021", "origin=123456789", "creation_date=2025-01-31",
        "file_id_modifier=A", "batch_header.service_class=220", "company_id=1234567890", "sec=PPD",
        "description=PAYROLL", "effective_date=2025-02-03", "originator_status=1",
        "batch_header.odfi=12345678", "entry.code=22"})
    command.insert(command.end(), {"--set", setting});
  const Outcome outcome = run(command);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);

  std::string kinds;
  for (const std::string& line : split(read_file("ach"), '\n')) kinds += line[0];
  CHECK(kinds == "1566856899");
  CHECK(run({"convert", "nacha", "ach", "--to", "csv", "--table", "file_control", "--columns",
             "batch_count,entry_hash,credits"})
            .out == "table,batch_count,entry_hash,credits\nfile_control,000002,0006300006,18.50\n");
}

TEST_CASE("a large file is written the same on any threads, with a total in its header") {
  const Sandbox sandbox;
  write_file("out.toml", R"(version = 1
    format = "delimited"
    encoding = "utf-16"
    structure = "head row*"
    [[table]]
    name = "head"
    starts_with = "HEAD"
    columns = ["kind", { name = "total", type = "decimal", equals = 'sum(row.pay_rate)' }]
    [[table]]
    name = "row"
    columns = ["worker_id", { name = "pay_rate", type = "decimal" }])");
  const std::string spec = root() / "layouts" / "payroll.toml";
  const int rows = 60'000;
  std::string data = "H20250131\n";
  for (int row = 0; row < rows; ++row)
    data += fmt::format("W{:<9}{:<30}{:>10}\n", row, "NAME", "1.25");
  write_file("data", data + fmt::format("T{:08}\n", rows));
  const auto written = [&](const char* threads) {
    return run({"convert", spec, "data", "--to", "out.toml", "--threads", threads}).out;
  };
  write_file("written", written("3"));
  CHECK(read_file("written") == written("1"));
  CHECK_THAT(run({"convert", "out.toml", "written", "--to", "csv", "--table", "head"}).out,
             Contains("HEAD,75000.00"));
  CHECK_THAT(run({"check", "out.toml", "written"}).out, Contains("60,000 records ready"));
}

TEST_CASE("a conversion that is killed leaves nothing behind") {
  const Sandbox sandbox;
  fs::create_directory("folder");
  REQUIRE(mkfifo("pipe", 0600) == 0);
  Background conversion({"convert", root() / "layouts/workers.toml", "pipe", "--to", "csv",
                         "--output", "folder/new"});
  // The output is opened first, and this waits for the input to be.
  const std::ofstream input("pipe");
  CHECK(conversion.wait({}) == -SIGKILL);
  CHECK(fs::is_empty("folder"));
}

TEST_CASE("a failed conversion leaves no file behind, and the old one as it was") {
  const Sandbox sandbox;
  const std::string spec = root() / "layouts" / "payroll.toml";
  const std::string broken = root() / "fixtures" / "payroll" / "broken.dat";
  write_file("old", "old");
  for (const std::string& to : {std::string("csv"), spec}) {
    for (const char* output : {"old", "new"})
      CHECK(run({"convert", spec, broken, "--to", to, "--output", output}).status == 1);
  }
  CHECK(read_file("old") == "old");
  CHECK(std::distance(fs::directory_iterator("."), {}) == 1);
  CHECK(run({"convert", spec, broken, "--to", spec, "--fail-on", "never"}).out.empty());
}

}  // namespace

}  // namespace flatproof::tests

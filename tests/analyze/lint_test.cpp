#include <catch2/catch.hpp>

#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

TEST_CASE("the built-in layouts and the examples lint clean") {
  for (const std::string& path : all_specs())
    CHECK(run({"lint", path}).out == "no findings in 1 spec\n");
}

TEST_CASE("the settings that show prints for Orchestrate lint clean, and raise no alarm") {
  const Sandbox sandbox;
  std::vector<std::string> paths = all_specs();
  const std::string table =
      "[[table]]\nname = 'row'\ncolumns = ['id', { name = 'amount', type = 'decimal', scale = 2, "
      "required = true }, 'note']\n";
  const std::string framed =
      "structure = 'head row* tail'\n[[table]]\nname = 'head'\nstarts_with = 'H'\ncolumns = "
      "['kind', 'sender']\n" +
      table +
      "[[table]]\nname = 'tail'\nstarts_with = 'T'\ncolumns = ['kind', { name = 'count', type = "
      "'integer', equals = 'count(row)' }]\n";
  for (const std::string& layout :
       {"separator = '\\t'\n" + table, "escape = '\\'\nskip_lines = 2\n" + table,
        "comment = '#'\ntrim = true\n" + table, "loose_padding = true\nheader_row = true\n" + table,
        "separator = '|'\nquote = ''\n" + framed, framed}) {
    write_file(paths.emplace_back("layout" + std::to_string(paths.size()) + ".toml"),
               "version = 1\nformat = 'delimited'\n" + layout);
  }
  for (const std::string& path : paths) {
    const Outcome shown = run({"show", path, "--orchestrate"});
    INFO(path << "\n" << shown.out);
    if (path.contains("bai2")) {
      CHECK_THAT(shown.err, Catch::Contains("no documented way"));
      continue;
    }
    write_file("reader.toml", "version = 1\nextends = '" + path + "'\n" + shown.out);
    CHECK(run({"lint", "reader.toml"}).out == "no findings in 1 spec\n");
    CHECK_THAT(run({"fuzz", "reader.toml", "--seed", "1", "--runs", "60"}).out,
               Catch::StartsWith("no findings"));
  }
}

}  // namespace
}  // namespace flatproof::tests

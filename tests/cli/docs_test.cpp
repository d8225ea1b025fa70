#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "checks/codes.hpp"
#include "checks/registry.hpp"
#include "checks/send_codes.hpp"
#include "checks/spec_codes.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

std::string entry(const Code& code) {
  return fmt::format("\n### {}\n\n**{}.** {}\n", code.name, code.summary, code.explanation);
}

TEST_CASE("the page of codes is what the registry says") {
  std::string page =
      "# Codes\n\n<!-- Written from the registry by the tests. -->\n`flatproof explain CODE` "
      "prints the same.\n\n## Checks\n";
  for (const checks::Check* check : checks::all_checks()) {
    page += entry(check->code);
    if (!check->parameter.empty())
      page += fmt::format("\n```toml\nparameter = {}\n```\n", check->parameter);
  }
  page += "\n## Files, records and readers\n";
  for (const Code* code : codes::kAll) page += entry(*code);
  page += "\n## Sending\n";
  for (const Code* code : codes::kOfSending) page += entry(*code);
  page += "\n## Specs\n";
  for (const Code* code : codes::kOfSpecs) page += entry(*code);
  check_golden(root() / "docs" / "codes.md", page);
}

TEST_CASE("the schema of specs offers each check that a rule can name") {
  const std::string schema = read_file(root() / "reports/schemas/spec.schema.json");
  for (const checks::Check* check : checks::all_checks()) {
    INFO(check->code.name);
    CHECK(schema.contains(toml_string(check->code.name)) != check->is_implied);
  }
}

TEST_CASE("the README shows what the program prints") {
  const std::string readme = read_file(root() / "README.md");
  const std::string prompt = "$ build/flatproof ";
  const std::size_t start = readme.find(prompt);
  REQUIRE(start != std::string::npos);
  const std::size_t output = readme.find('\n', start) + 1;
  const Sandbox sandbox;
  fs::current_path(root());
  CHECK(run(split(readme.substr(start + prompt.size(), output - 1 - start - prompt.size()), ' '))
            .out == readme.substr(output, readme.find("```", output) - output));
}

/// Saves each block that follows "as `FILE`:", and puts each command's output under it.
std::string replay_tutorial(const std::string& page) {
  std::string replayed;
  std::string file;
  std::string fence;  // the last
  for (const std::string& line : split(page, '\n')) {
    if (fence == "```console" && line.starts_with("$ ")) {
      replayed +=
          line + "\n" + shell("PATH=${F%/*}:$PATH; cd work; exec 2>&1; " + line.substr(2)).out;
      continue;
    }
    const bool is_fence = line.starts_with("```");
    if (is_fence) fence = line;
    if (fence == "```console" && !is_fence) continue;
    replayed += line + "\n";
    if (fence == "```toml" && !is_fence) write_file(file, read_file(file) + line + "\n");
    if (line.ends_with(".toml`:")) file = "work/" + split(line, '`').rbegin()[1];
  }
  return replayed;
}

TEST_CASE("the tutorial shows what its commands print") {
  const Sandbox sandbox;
  fs::copy(root() / "examples" / "tutorial", "work");
  fs::copy(root() / "rules" / "example.wsdl", "work");
  const fs::path page = root() / "docs" / "tutorial.md";
  check_golden(page, replay_tutorial(read_file(page)));
}

TEST_CASE("the whole specs in the manual pass lint, and its cases pass") {
  const Sandbox sandbox;
  for (const char* folder : {"layouts", "rules"})
    fs::copy(root() / folder, folder, fs::copy_options::recursive);
  int specs = 0;
  for (const auto& page : fs::directory_iterator(root() / "docs")) {
    const std::string text = page.path().stem() == "tutorial" ? "" : read_file(page.path());
    for (std::size_t at = 0; (at = text.find("version = 1\n", at)) != std::string::npos;
         ++at, ++specs) {
      const std::string spec = text.substr(at, text.find("```", at) - at);
      if (spec.contains("\nexpect = ")) {
        write_file("layouts/case.toml", spec);
        CHECK_THAT(run({"test", "layouts/case.toml"}).out, Catch::Contains("1 passed"));
        continue;
      }
      if (spec.contains("\n[[trouble]]")) {
        write_file("tenant.toml", spec);
        write_file("none.psv", "");
        CHECK(run({"send", "rules/journal_load.toml", "none.psv", "--mock", "--tenant",
                   "tenant.toml"})
                  .err.empty());
        continue;
      }
      const std::string path = spec.contains("\nlayout = ") ? "rules/doc.toml" : "layouts/doc.toml";
      write_file(path, spec);
      INFO(spec);
      CHECK(run({"lint", path}).status == 0);
    }
  }
  CHECK(specs >= 3);
}

}  // namespace
}  // namespace flatproof::tests

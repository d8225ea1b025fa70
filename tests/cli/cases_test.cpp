#include <set>

#include <absl/strings/escaping.h>
#include <catch2/catch.hpp>

#include "checks/codes.hpp"
#include "checks/registry.hpp"
#include "engine/load.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

// A case in tests/cases is a transcript. `-- NAME --` starts a file; in one marked `escaped`, C
// escapes apply and the case's own line ends do not count. `$ ARGUMENTS` runs the program, and what
// follows is its output; `$ cat FILE` shows what it wrote. `#` lines before the first file say what
// the case is about.
struct Step {
  std::string heading;
  std::string body;
};

std::vector<Step> steps_of(const fs::path& path) {
  std::vector<Step> steps(1);
  for (const std::string& line : split(read_file(path), '\n')) {
    if (line.starts_with("$ ") || (line.starts_with("-- ") && line.ends_with(" --"))) {
      steps.push_back({line, ""});
    } else {
      steps.back().body += line + "\n";
    }
  }
  return steps;
}

void write_step(const Step& step) {
  const std::vector<std::string> words = split(step.heading, ' ');
  std::string content = step.body;
  if (words[2] == "escaped") {
    std::erase(content, '\n');
    REQUIRE(absl::CUnescape(std::string(content), &content));
  }
  write_file(words[1], content);
}

/// Chunks of one byte put a boundary everywhere, and so test all that is carried between batches.
void check_independent_of_chunks(const std::vector<std::string>& arguments) {
  const plan::Plan plan(engine::load(arguments[1]));
  std::vector<std::string> contents;
  contents.reserve(plan.spec.layouts.size());
  for (std::size_t i = 0; i < plan.spec.layouts.size(); ++i)
    contents.push_back(read_file(arguments[2 + i]));
  const std::string whole = check(plan, contents).everything();
  for (const std::size_t size : {1, 7, 40}) {
    for (const unsigned threads : {1, 3}) {
      INFO("chunks of " << size << ", threads " << threads);
      CHECK(check(plan, contents, {.threads = threads, .chunk_size = size}).everything() == whole);
    }
  }
}

std::string replay(const fs::path& path) {
  const Sandbox sandbox;
  unsetenv("GITHUB_STEP_SUMMARY");
  for (const char* folder : {"layouts", "rules", "fixtures"})
    fs::create_directory_symlink(root() / folder, folder);
  std::string transcript;
  for (const Step& step : steps_of(path)) {
    INFO(step.heading);
    if (!step.heading.empty()) transcript += step.heading + "\n";
    if (!step.heading.starts_with("$")) {
      if (!step.heading.empty()) write_step(step);
      transcript += step.body;
      continue;
    }
    const std::vector<std::string> arguments = split(step.heading.substr(2), ' ');
    if (arguments[0] == "cat") {
      transcript += read_file(arguments[1]) + "\n";
      continue;
    }
    const Outcome outcome = run(arguments);
    transcript += outcome.out + outcome.err + "exit " + std::to_string(outcome.status) + "\n\n";
    if (arguments[0] == "check" && outcome.status < 2) check_independent_of_chunks(arguments);
  }
  return transcript;
}

TEST_CASE("each case prints what it did when it was reviewed") {
  int cases = 0;
  for (const auto& entry : fs::directory_iterator(root() / "tests" / "cases")) {
    INFO(entry.path());
    check_golden(entry.path(), replay(entry.path()));
    ++cases;
  }
  CHECK(cases > 0);
}

TEST_CASE("every code has an explanation, and a case that gives it") {
  std::string all;
  for (const auto& entry : fs::directory_iterator(root() / "tests" / "cases"))
    all += read_file(entry.path());
  std::set<std::string_view> names;
  for (const Code* code : checks::all_codes()) {
    INFO(code->name);
    CHECK(names.insert(code->name).second);
    CHECK(run({"explain", std::string(code->name)}).out.size() > code->summary.size() + 60);
    // That one takes more data than a transcript can hold; see `excess_test.cpp`.
    if (code != &codes::kOrchestrateLimit)
      CHECK(all.contains("[" + std::string(code->name) + "]: "));
  }
}

}  // namespace
}  // namespace flatproof::tests

#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "reports/output.hpp"

namespace flatproof::tests {

namespace fs = std::filesystem;

fs::path root();

/// The public test files beside the project. Where they are absent, the test is marked as skipped.
std::optional<fs::path> corpus();
std::optional<fs::path> shared(const fs::path& part);

std::string read_file(const fs::path& path);
void write_file(const fs::path& path, const std::string& content);
std::vector<std::string> split(const std::string& text, char separator);

/// Compares with a stored file; with FLATPROOF_UPDATE set, rewrites it for review.
void check_golden(const fs::path& path, const std::string& actual);

/// An empty working directory, for as long as this lives.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

 private:
  fs::path previous_;
  fs::path folder_;
};

struct Capture : reports::Output {
  std::string text;
  bool terminal = false;

  void write(std::string_view more) override { text += more; }
  [[nodiscard]] bool is_terminal() const override { return terminal; }
};

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

/// Runs the program, in this process.
Outcome run(const std::vector<std::string>& arguments);

/// Runs a shell command in which $F is the built program, and $R the project.
Outcome shell(const std::string& command);

/// The built program, running beside the test. Its output is added to the files `out` and `err`.
class Background {
 public:
  explicit Background(Names arguments);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  void signal(int number) const;
  /// Its exit status, or minus the signal that ended it. It is killed if it runs past the limit.
  int wait(std::chrono::steady_clock::duration limit = std::chrono::minutes(5));

 private:
  int child_ = 0;
};

/// Waits until it is so, for long enough that a busy machine does not fail a test.
[[nodiscard]] bool eventually(const std::function<bool()>& is_so);

struct Checked : FindingSink {
  std::vector<Finding> findings;
  Summary summary;

  bool add(const Finding& finding) override {
    findings.push_back(finding);
    return true;
  }
  [[nodiscard]] bool wants_excerpts() const override { return true; }

  /// "CODE@line" for each finding.
  [[nodiscard]] std::string brief() const;

  /// All that a report could show.
  [[nodiscard]] std::string everything() const;
};

Checked check(const plan::Plan& plan, const std::vector<std::string>& contents,
              engine::Options options = {});

/// Loads a spec from its text.
plan::Plan plan_of(const std::string& toml);

/// The built-in layouts, their variants and the examples.
std::vector<std::string> all_specs();

/// Text with the padding around it that a batch would give.
class Padded {
 public:
  explicit Padded(const std::vector<std::string>& texts);
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }

 private:
  std::string buffer_;
  std::vector<Cell> cells_;
};

}  // namespace flatproof::tests

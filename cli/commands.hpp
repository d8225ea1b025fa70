#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/checker.hpp"
#include "reports/report.hpp"

namespace flatproof::cli {

enum class Exit : std::uint8_t { passed = 0, findings = 1, not_done = 2 };

struct Console {
  reports::Output& out;
  reports::Output& err;
};

/// What the commands that run the engine have in common.
struct Job {
  std::string command;
  std::string spec;
  std::vector<std::string> files;
  std::string output;
  std::string format = "text";
  std::string fail_on = "error";
  bool shows_values = false;
  unsigned threads = 0;
  std::uint64_t max_findings = reports::Style().max_findings;
};

struct Split {
  Names ready;
  Names waiting;
  std::string log;
};

struct ConvertOptions {
  std::string to;
  Names tables;
  Names columns;
  Names settings;
  std::string line_end;
};

struct DiffOptions {
  std::string against;
  Names allowed;
};

struct ShowOptions {
  bool for_orchestrate = false;
  std::string operation;
  std::string wsdl;
};

struct GenerateOptions {
  std::uint64_t rows = 10;
  std::uint64_t seed = 1;
  bool at_edges = false;
  std::string fault;
  Names outputs;
};

struct FuzzOptions {
  std::optional<std::uint64_t> seed;
  std::uint64_t runs = 500;
  std::string command;
  double seconds = 10;
  std::string save;
};

struct TestOptions {
  std::string folder;
  bool updates = false;
  bool mutates = false;
  bool writes_missing = false;
  std::optional<double> least_score;
};

// Each throws `Error` if the job cannot be done.
[[nodiscard]] Exit check(const Job& job, const Split& split, const Console& console);
[[nodiscard]] Exit convert(const Job& job, const ConvertOptions& options, const Console& console);
[[nodiscard]] Exit lint(const Job& job, const Console& console);
[[nodiscard]] Exit diff(Job job, const DiffOptions& options, const Console& console);
[[nodiscard]] Exit show(const Job& job, const ShowOptions& options, const Console& console);
[[nodiscard]] Exit generate(Job job, const GenerateOptions& options, const Console& console);
[[nodiscard]] Exit fuzz(const Job& job, const FuzzOptions& options, const Console& console);
[[nodiscard]] Exit test(const Job& job, const TestOptions& options, const Console& console);
[[nodiscard]] Exit infer(const Job& job, const std::string& sheet, const Console& console);
[[nodiscard]] Exit explain(const std::string& code, const Console& console);

}  // namespace flatproof::cli

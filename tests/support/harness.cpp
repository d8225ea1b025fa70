#include "tests/support/harness.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "cli/run.hpp"
#include "engine/load.hpp"
#include "spec/builtin.hpp"

namespace flatproof::tests {

fs::path root() { return FLATPROOF_ROOT; }

std::optional<fs::path> corpus() { return shared("corpus"); }

std::optional<fs::path> shared(const fs::path& part) {
  fs::path folder = root().parent_path() / "shared" / part;
  if (fs::exists(folder)) return folder;
  std::cout << "SKIPPED: there is no " << folder << "\n";
  return std::nullopt;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const fs::path& path, const std::string& content) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

void check_golden(const fs::path& path, const std::string& actual) {
  if (std::getenv("FLATPROOF_UPDATE") != nullptr) write_file(path, actual);
  INFO(path << " differs; FLATPROOF_UPDATE=1 ./dev test rewrites it for review");
  CHECK(actual == read_file(path));
}

Sandbox::Sandbox() : previous_(fs::current_path()) {
  std::string name = fs::temp_directory_path() / "flatproof-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  fs::current_path(folder_ = name);
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(folder_, ignored);
}

Outcome run(const std::vector<std::string>& arguments) {
  Capture out;
  Capture err;
  const cli::Exit status = cli::run(arguments, {out, err}, &cli::kDelivery);
  return {static_cast<int>(status), out.text, err.text};
}

Background::Background(Names arguments) {
  arguments.insert(arguments.begin(), FLATPROOF_PROGRAM);
  std::vector<char*> words(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT | O_APPEND,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", O_WRONLY | O_CREAT | O_APPEND,
                                   0600);
  REQUIRE(posix_spawn(&child_, words[0], &actions, nullptr, words.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&actions);
}

Background::~Background() {
  if (child_ != 0) wait({});
}

void Background::signal(int number) const {
  if (child_ != 0) kill(child_, number);
}

int Background::wait(std::chrono::steady_clock::duration limit) {
  int status = 0;
  for (const auto end = std::chrono::steady_clock::now() + limit;
       waitpid(child_, &status, WNOHANG) == 0;) {
    if (std::chrono::steady_clock::now() > end) signal(SIGKILL);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  child_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

bool eventually(const std::function<bool()>& is_so) {
  // Less than the time between two scans of a watched folder, which would hide a lost event.
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(25);
  while (!is_so() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return is_so();
}

Outcome shell(const std::string& command) {
  const std::string line =
      "F='" FLATPROOF_PROGRAM "' R='" + root().string() + "'; (" + command + ") >out 2>err";
  const int status = pclose(popen(line.c_str(), "r"));
  return {WEXITSTATUS(status), read_file("out"), read_file("err")};
}

std::string Checked::brief() const {
  std::vector<std::string> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings)
    all.push_back(fmt::format("{}@{}", finding.code, finding.line));
  return fmt::to_string(fmt::join(all, " "));
}

std::string Checked::everything() const {
  const auto shown = [](const std::optional<Datum>& datum) {
    return datum ? datum->text(Reveal::values) : "-";
  };
  std::string all = fmt::format("{} rows, {} skipped, {} records, {} waiting\n", summary.rows,
                                summary.skipped, summary.records, summary.waiting);
  for (const Finding& each : findings) {
    const Excerpt excerpt = each.excerpt.value_or(Excerpt());
    all += fmt::format("{} {}:{} {}[{}].{} {} {} | {} | {} | {}[{}]{}\n", each.code, each.line,
                       each.position, each.table, each.row, each.column, shown(each.record),
                       shown(each.value), each.wording.message.text(Reveal::values),
                       each.wording.help.text(Reveal::values), shown(excerpt.before),
                       shown(excerpt.marked), shown(excerpt.after));
  }
  return all;
}

Checked check(const plan::Plan& plan, const std::vector<std::string>& contents,
              engine::Options options) {
  Checked checked;
  engine::Checker checker(plan, checked, std::move(options));
  std::vector<engine::Input> load;
  load.reserve(contents.size());
  for (const std::string& content : contents) load.push_back({"data", read::open_memory(content)});
  checker.check(load);
  checked.summary = checker.summary();
  return checked;
}

plan::Plan plan_of(const std::string& toml) {
  return plan::Plan(engine::load("spec.toml", {.overlay = [toml](const std::string& path) {
                                   return path == "spec.toml"
                                              ? std::optional("version = 1\n" + toml)
                                              : std::nullopt;
                                 }}));
}

std::vector<std::string> all_specs() {
  std::vector<std::string> paths;
  for (const spec::BuiltinLayout& layout : spec::builtin_layouts()) paths.emplace_back(layout.name);
  for (const fs::path& folder : {root() / "layouts", root() / "rules"}) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".toml" && !spec::is_builtin(entry.path().stem().string()))
        paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

Padded::Padded(const std::vector<std::string>& texts) {
  // Digits around each, so that reading past an edge shows.
  const std::string padding(kPadding, '7');
  for (const std::string& text : texts) buffer_ += padding + text;
  buffer_ += padding;
  std::size_t at = 0;
  for (std::uint32_t row = 0; row < texts.size(); at += texts[row++].size()) {
    at += kPadding;
    if (!texts[row].empty()) cells_.push_back({&buffer_[at], to_u32(texts[row].size()), row});
  }
}

}  // namespace flatproof::tests

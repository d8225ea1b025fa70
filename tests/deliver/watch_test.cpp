#include <csignal>
#include <fstream>
#include <set>

#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/random.hpp"

namespace flatproof::tests {
namespace {

using Catch::Contains;
using Json = nlohmann::json;
using namespace std::chrono_literals;

/// A spec, and a folder to watch.
struct Inbox : Sandbox {
  Inbox() {
    fs::create_directory("in");
    write_file(
        "spec.toml",
        "version = 1\nformat = 'delimited'\nheader_row = true\n"
        "table = [{ name = 'row', columns = [{ name = 'n', type = 'integer' }, 'text'] }]\n");
  }
};

Names watch(Names more = {}, const std::string& spec = "spec.toml") {
  more.insert(more.begin(), {"watch", spec, "in", "--ledger", "ledger"});
  return more;
}

Outcome once(Names more = {}, const std::string& spec = "spec.toml") {
  more.emplace_back("--once");
  return run(watch(std::move(more), spec));
}

std::string numbers(int first, int end) {
  std::string text = "n,text\n";
  for (int n = first; n < end; ++n) text += fmt::format("{},x\n", n);
  return text;
}

/// Leaves out any line that was cut short.
std::vector<Json> batches_in(const std::string& text) {
  std::vector<Json> batches;
  for (const std::string& line : split(text, '\n')) {
    if (Json batch = Json::parse(line, nullptr, false); !batch.is_discarded())
      batches.push_back(std::move(batch));
  }
  return batches;
}

/// "a.csv 1: 0 1; a.csv 2: 2"
std::string brief(const std::string& text, const char* column = "n") {
  Names parts;
  for (const Json& batch : batches_in(text)) {
    std::string& part = parts.emplace_back(fmt::format(
        "{} {}:", batch["file_name"].get<std::string>(), batch["batch_number"].get<int>()));
    for (const Json& row : batch["rows"]) part += " " + row["values"][column].get<std::string>();
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

bool says(const std::string& text) {
  return eventually([&] { return read_file("err").contains(text); });
}

bool prints(const std::string& expected) {
  static_cast<void>(eventually([&] { return brief(read_file("out")) == expected; }));
  UNSCOPED_INFO(brief(read_file("out")) << "\n" << read_file("err"));
  return brief(read_file("out")) == expected;
}

void backdate(const fs::path& path, std::chrono::hours by) {
  fs::last_write_time(path, fs::file_time_type::clock::now() - by);
}

TEST_CASE("ready rows go out in batches, once, and findings go to standard error") {
  const Inbox inbox;
  write_file("in/a.csv", "n,text\n1,\"a\nb\"\nx,\n2,\n3,\n");
  const Outcome outcome = once({"--batch-size", "2"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("error[TYPE]") && Contains("in/a.csv:4"));
  std::vector<Json> batches = batches_in(outcome.out);
  REQUIRE(batches.size() == 2);
  CHECK(batches[0]["batch_id"] != batches[1]["batch_id"]);
  batches[0].erase("batch_id");
  CHECK(batches[0] ==
        Json::parse(
            R"({"file_name": "a.csv", "file_path": "in/a.csv", "file_size": 24, "batch_size": 2,
    "batch_number": 1, "first_batch": true, "last_batch": false, "rows": [
      {"table": "row", "line": 2, "values": {"n": "1", "text": "a\nb"}}, {"table": "row", "line": 5, "values": {"n": "2", "text": ""}}]})"));
  CHECK((batches[1]["batch_size"] == 1 && batches[1]["first_batch"] == false &&
         batches[1]["last_batch"] == true));

  const Outcome again = once();
  CHECK(again.status == 0);
  CHECK((again.out + again.err).empty());
  CHECK(run({"history", "--ledger", "ledger"}).out ==
        "in/a.csv: done, 3 records handed on\n1 file\n");
}

TEST_CASE("a batch has 1,000 rows, at most 50,000, and fewer where rows are very large") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 2000));
  const std::vector<Json> batches = batches_in(once().out);
  REQUIRE(batches.size() == 2);
  CHECK((batches[1]["batch_size"] == 1000 && batches[1]["last_batch"] == true));
  CHECK(once({"--batch-size", "50001"}).status == 2);

  std::string large = "n,text\n";
  for (int n = 0; n < 9; ++n) large += fmt::format("{},{}\n", n, std::string(4'000'000, 'x'));
  write_file("in/b.csv", large);
  const std::string out = once().out;
  CHECK((out.contains(R"("batch_size":8,)") && out.contains(R"("batch_size":1,)")));
}

TEST_CASE("a record is never split, even if its rows are scattered or outnumber a batch") {
  const Inbox inbox;
  write_file("grouped.toml",
             "version = 1\nlayout = 'spec.toml'\nrecord = { table = 'group', key = 'text', "
             "grouped_from = 'row' }\n");
  write_file("in/a.csv", "n,text\n1,a\n2,b\n3,c\n4,b\n5,a\n6,d\nx,c\n7,a\n8,e\n");
  CHECK(brief(once({"--batch-size", "2"}, "grouped.toml").out) ==
        "a.csv 1: 2 4; a.csv 2: 6; a.csv 3: 1 5 7; a.csv 4: 8");

  fs::copy(root() / "fixtures/builtin/nacha.txt", "in/b.ach");
  for (const Json& batch : batches_in(once({"--batch-size", "1", "--name", "*.ACH"}, "nacha").out))
    CHECK_THAT(batch["rows"][0]["table"].get<std::string>(), !Contains("addenda"));
  CHECK_THAT(run({"history", "--ledger", "ledger"}).out, Contains("b.ach: done"));
}

TEST_CASE("names, subfolders and columns can be chosen, and partial files and links are left") {
  const Inbox inbox;
  fs::create_directory("in/sub");
  int n = 0;
  for (const char* name : {"a.csv", "b.txt", "c.csv", ".d.csv", "e.csv.part", "sub/f.csv"}) {
    write_file(fs::path("in") / name, numbers(n, n + 1));
    ++n;
  }
  fs::create_symlink("../spec.toml", "in/link.txt");
  const Outcome chosen = once({"--name", "*.csv", "--exclude", "c*", "--columns", "N"});
  CHECK(brief(chosen.out) == "a.csv 1: 0");
  CHECK(batches_in(chosen.out)[0]["rows"][0]["values"].size() == 1);
  const Outcome rest = once();
  CHECK(brief(rest.out) == "b.txt 1: 1; c.csv 1: 2");
  CHECK_THAT(rest.err, Contains("link.txt is skipped: it is a symbolic link"));
  CHECK(brief(once({"--recursive"}).out) == "f.csv 1: 5");
  CHECK(once({"--columns", "m"}).status == 2);
}

TEST_CASE("files from before the start time are left, but none that comes later") {
  const Inbox inbox;
  write_file("in/old.csv", numbers(0, 1));
  write_file("in/older.csv", numbers(1, 2));
  backdate("in/old.csv", 2h);
  backdate("in/older.csv", 48h);
  const Outcome first = once();
  CHECK(first.out.empty());
  CHECK_THAT(first.err, Contains("2 files from before the start time"));

  // File times come from a coarse clock.
  REQUIRE(eventually([start = fs::file_time_type::clock::now()] {
    return write_file("tick", ""), fs::last_write_time("tick") > start;
  }));
  write_file("in/late.csv", numbers(2, 3));
  backdate("in/late.csv", 100h);
  fs::permissions("in/old.csv", fs::perms::owner_all);
  CHECK(brief(once().out) == "late.csv 1: 2");
  CHECK(brief(once({"--since", "3h"}).out) == "old.csv 1: 0");
  CHECK(brief(once({"--since", "2020-01-01"}).out) == "older.csv 1: 1");
  CHECK_THAT(once({"--since", "soon"}).err, Contains("--since cannot be `soon`"));
}

TEST_CASE("a file that does not match is skipped with a notice, or stops the run") {
  const Inbox inbox;
  write_file("in/a.csv", "n,other\n1,x\n");
  write_file("in/b.gz", "\x1F\x8B....");
  write_file("in/c.csv", numbers(0, 1));
  const Outcome stopped = once({"--on-mismatch", "stop"});
  CHECK((stopped.status == 1 && stopped.out.empty()));
  CHECK_THAT(stopped.err, Contains("HEADER_MISMATCH") && Contains("in/a.csv stops the run"));
  CHECK_THAT(once({"--on-mismatch", "stop"}).err, Contains("in/a.csv stops the run"));

  const Outcome skipped = once({"--reports", "in/reports", "--format", "json", "--recursive"});
  CHECK(brief(skipped.out) == "c.csv 1: 0");
  CHECK_THAT(skipped.err, Contains("in/b.gz is skipped") && Contains("gzip"));
  REQUIRE(std::distance(fs::directory_iterator("in/reports"), {}) == 1);
  CHECK(Json::parse(read_file(*fs::directory_iterator("in/reports")))["summary"]["ready"] == 1);

  write_file("spec.toml",
             "version = 1\nformat = 'delimited'\nheader_row = true\ntable = [{ name = 'row', "
             "columns = ['n', 'other'] }]");
  CHECK(brief(once().out) == "a.csv 1: 1");
}

TEST_CASE("a sample stands in for a spec") {
  const Inbox inbox;
  write_file("sample.csv", "\xEF\xBB\xBFn;\"Full, \"\"name\"\"\"\r\n1;x\r\n");
  write_file("in/a.csv", "N;\"full, \"\"name\"\"\"\n7;Ada\n");
  write_file("in/b.csv", numbers(0, 1));
  const Outcome outcome =
      run({"watch", "--sample", "sample.csv", "in", "--ledger", "ledger", "--once"});
  CHECK(brief(outcome.out, "Full, \"name\"") == "a.csv 1: Ada");
  CHECK_THAT(outcome.err, Contains("in/b.csv is skipped"));

  write_file("sample.csv", "Monthly report\n" + numbers(0, 3));
  CHECK_THAT(run({"watch", "--sample", "sample.csv", "in", "--ledger", "ledger", "--once"}).err,
             Contains("with no title above it"));
}

TEST_CASE("a replaced file is new, and a renamed one is not") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 1));
  const std::string first = once().out;
  const auto time = fs::last_write_time("in/a.csv");
  REQUIRE(eventually([&] { return write_file("tick", ""), fs::last_write_time("tick") > time; }));
  write_file("in/a.csv", numbers(1, 2));
  fs::last_write_time("in/a.csv", time);
  const std::string second = once().out;
  CHECK(brief(first + second) == "a.csv 1: 0; a.csv 1: 1");

  fs::last_write_time("in/a.csv", time - 1min);
  fs::rename("in/a.csv", "in/b.csv");
  const Outcome renamed = once();
  CHECK(renamed.out.empty());
  CHECK_THAT(renamed.err, Contains("in/b.csv has been dealt with already, as in/a.csv"));

  write_file("in/b.csv", numbers(1, 2));
  const std::string third = once().out;
  CHECK(brief(third) == "b.csv 1: 1");
  CHECK(batches_in(third)[0]["batch_id"] != batches_in(second)[0]["batch_id"]);
}

TEST_CASE("after a command fails, work resumes at that batch, under the same identity") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 5));
  write_file("take", "tee -a taken | grep -qv 'number\":2' || test -e mended");
  const Names options{"--batch-size", "2", "--command", "sh take"};
  const Outcome failed = once(options);
  CHECK(failed.status == 2);
  CHECK_THAT(failed.err, Contains("in/a.csv: for batch 2, sh exited with status 1"));

  Background watcher(watch(options));
  CHECK(says("trying again in 1 second"));
  write_file("mended", "");
  CHECK(says("Watching in"));
  const std::vector<Json> taken = batches_in(read_file("taken"));
  CHECK_THAT(brief(read_file("taken")),
             Catch::Matches("a.csv 1: 0 1; (a.csv 2: 2 3; ){3,}a.csv 3: 4"));
  CHECK(taken.at(1) == taken.at(3));
}

TEST_CASE(
    "a file that is half handed on loses nothing to a new batch size, and is missed if it goes") {
  const Inbox inbox;
  const Names fails_second{"--batch-size", "2", "--command", "grep -q first_batch.:true"};
  write_file("in/a.csv", numbers(0, 5));
  CHECK(once(fails_second).status == 2);
  CHECK(brief(once().out) == "a.csv 2: 2 3 4");

  write_file("in/b.csv", numbers(0, 5));
  CHECK(once(fails_second).status == 2);
  write_file(
      "strict.toml",
      "version = 1\nlayout = 'spec.toml'\nrule = [{ check = 'ASSERT', parameter = 'n > 0' }]");
  CHECK(brief(once({}, "strict.toml").out) == "b.csv 1: 1 2 3 4");

  write_file("in/c.csv", numbers(0, 5));
  CHECK(once(fails_second).status == 2);
  fs::remove("in/c.csv");
  CHECK_THAT(once().err,
             Contains("in/c.csv has gone or been replaced, with only 2 records of it handed on"));
}

TEST_CASE("a file is taken when it is closed or renamed, and not before") {
  const Inbox inbox;
  std::ofstream early("in/early.csv");
  early << "n,text\n0,x\n" << std::flush;
  CHECK_THAT(once().err, Contains("in/early.csv is still being written"));
  early.close();
  Background watcher(watch({"--recursive"}));
  REQUIRE(says("Watching in"));
  CHECK_THAT(once().err, Contains("is in use"));

  std::ofstream slow("in/slow.csv");
  slow << "n,text\n1,x\n" << std::flush;
  std::ofstream("in/slow.csv", std::ios::app).close();
  write_file("in/moved.csv.part", numbers(3, 4));
  fs::rename("in/moved.csv.part", "in/moved.csv");
  CHECK(prints("early.csv 1: 0; moved.csv 1: 3"));
  slow << "2,x\n";
  slow.close();
  fs::permissions("in/slow.csv", fs::perms::owner_all);
  CHECK(prints("early.csv 1: 0; moved.csv 1: 3; slow.csv 1: 1 2"));
  fs::create_directories("in/new/deeper");
  write_file("in/new/deeper/last.csv", numbers(4, 5));
  CHECK(prints("early.csv 1: 0; moved.csv 1: 3; slow.csv 1: 1 2; last.csv 1: 4"));

  watcher.signal(GENERATE(SIGINT, SIGTERM));
  CHECK(watcher.wait() == 0);
}

TEST_CASE("a signal lets the command in hand finish, and its batch counts") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 2));
  write_file("take", "touch started; until test -e go; do sleep 0.01; done; cat");
  Background watcher(watch({"--batch-size", "1", "--command", "sh take"}));
  REQUIRE(eventually([] { return fs::exists("started"); }));
  watcher.signal(SIGTERM);
  write_file("go", "");
  CHECK(watcher.wait() == 0);
  CHECK(brief(read_file("out") + once().out) == "a.csv 1: 0; a.csv 2: 1");
}

TEST_CASE("a second signal, of either kind, ends it at once") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 1));
  write_file("take", "touch started; while test -e take; do sleep 0.01; done");
  Background watcher(watch({"--command", "sh take"}));
  REQUIRE(eventually([] { return fs::exists("started"); }));
  watcher.signal(SIGINT);
  watcher.signal(SIGTERM);
  CHECK(watcher.wait() < 0);
}

TEST_CASE("an extract that changes is read again, and a folder that goes stops the run") {
  const Inbox inbox;
  write_file("mapped.toml",
             "version = 1\nlayout = 'spec.toml'\nextracts.m.file = 'm.csv'\nderive = [{ key = 'n', "
             "from = 'm', column = 'name' }]");
  write_file("m.csv", "n,name\n0,zero\n");
  Background watcher(watch({}, "mapped.toml"));
  REQUIRE(says("Watching in"));
  std::ofstream extract("m.csv");
  extract << "n,name\n1,one\n" << std::flush;
  write_file("in/a.csv", numbers(0, 1));
  CHECK(says("m.csv is being written; trying again"));
  extract << "0,nought\n";
  extract.close();
  CHECK(prints("a.csv 1: 0"));
  CHECK(brief(read_file("out"), "name") == "a.csv 1: nought");
  fs::remove_all("in");
  CHECK(watcher.wait() == 2);
}

TEST_CASE("a burst that overflows the kernel's queue loses no file") {
  const Inbox inbox;
  Background watcher(watch());
  REQUIRE(says("Watching in"));
  watcher.signal(SIGSTOP);
  // The kernel merges an event only with the one before it.
  for (int left = std::stoi(read_file("/proc/sys/fs/inotify/max_queued_events")); left >= 0; --left)
    write_file(left % 2 == 0 ? "in/.a" : "in/.b", "");
  for (int n = 0; n < 50; ++n) write_file(fmt::format("in/{}.csv", n), numbers(n, n + 1));
  watcher.signal(SIGCONT);
  CHECK(eventually([] { return batches_in(read_file("out")).size() == 50; }));
}

TEST_CASE("runs that are killed at random moments and resumed lose no batch") {
  const Inbox inbox;
  constexpr int kRows = 1500;
  const Names command = watch({"--once", "--batch-size", "3"});
  Random random(1);
  for (int kills = 0, file = 0; kills < fewer_if_sanitized(100); ++file) {
    write_file("out", "");
    write_file(fmt::format("in/{}.csv", file), numbers(0, kRows));
    // Each is killed once it has printed a little more, so most die in the middle of the file.
    for (int status = -1; status < 0;) {
      const std::uint64_t enough = fs::file_size("out") + random.below(10'000);
      Background watcher(command);
      const bool is_done = read_file("out").contains(R"("last_batch":true)");
      if (!is_done)
        REQUIRE(eventually([&] {
          return fs::file_size("out") >= enough ||
                 read_file("out").ends_with("1499\",\"text\":\"x\"}}]}\n");
        }));
      status = watcher.wait(is_done ? 5min : std::chrono::microseconds(random.below(500)));
      kills += status < 0 ? 1 : 0;
    }

    std::map<std::string, Json> by_id;
    std::set<std::string> rows;
    for (const Json& batch : batches_in(read_file("out"))) {
      CHECK(by_id.try_emplace(batch["batch_id"], batch).first->second == batch);
      for (const Json& row : batch["rows"]) rows.insert(row["values"]["n"].get<std::string>());
    }
    CHECK(by_id.size() == kRows / 3);
    CHECK(rows.size() == kRows);
  }
}

TEST_CASE("a line that a kill cut short does not spoil the next") {
  const Inbox inbox;
  write_file("in/a.csv", numbers(0, 1));
  CHECK(once({"--command", "false"}).status == 2);
  write_file("out", R"({"file_name":"a.c)");
  CHECK(Background(watch({"--once"})).wait() == 0);
  CHECK(brief(read_file("out")) == "a.csv 1: 0");
}

TEST_CASE("files can be handed to send, which keeps its own ledger") {
  const Inbox inbox;
  const std::string spec = root() / "rules/journal_load.toml";
  const Names options{"--mock", "--tenant", root() / "fixtures/load/tenant.toml"};
  fs::copy(root() / "fixtures/load/january.psv", "in");
  CHECK(once(options, spec).status == 1);
  fs::copy(root() / "fixtures/load/corrected.psv", "in");
  const Outcome corrected = once(options, spec);
  CHECK(corrected.status == 0);
  CHECK_THAT(corrected.out,
             Contains("0 failed, 0 waiting, 0 pending") && !Contains(" 0 already sent"));
  CHECK(once(options, spec).out.empty());
  CHECK_THAT(run({"history", "--ledger", "ledger"}).out, Contains("JE-1002: succeeded"));
  CHECK(once({"--mock"}).status == 2);
}

TEST_CASE("a folder's ledger of format version 1 opens") {
  const Sandbox sandbox;
  fs::copy(root() / "tests/deliver/v1.folder.ledger", "ledger");
  CHECK(run({"history", "--ledger", "ledger"}).out ==
        "in/old.csv: old, 0 records handed on\nin/a.csv: done, 1 record handed on\nin/b.csv: "
        "skipped, 0 records handed on\n"
        "in/c.csv: open, 1 record handed on\n4 files\n");
}

}  // namespace

}  // namespace flatproof::tests

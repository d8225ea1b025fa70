
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "tests/support/property.hpp"
#include "tests/support/workday.hpp"
#include "value/random.hpp"

namespace flatproof::tests {
namespace {

using Clock = std::chrono::steady_clock;

/// With and without an ID of the file's own, one record a call and many, at once and by import.
std::vector<Feed> feeds() {
  return {journals(), journals("Submit_Accounting_Journal", false),
          journals("Import_Accounting_Journal"), payroll("Submit_Payroll_Input", 2),
          payroll("Import_Payroll_Input", 2)};
}

/// Each record has an amount or a score of its own, and so is known by its values alone.
void check_holds_each_once(Tenant& tenant, const Feed& feed, std::size_t records,
                           std::int64_t most_saves = 1) {
  std::multiset<std::string> amounts;
  for (const mock::Object& object : tenant.objects(feed.kind)) {
    CHECK(object.saves <= most_saves);
    for (const char* path :
         {"Amount", "Journal_Entry_Line_Replacement_Data/Debit_Amount", "Reading_Data/Score"}) {
      if (object.data.find(path) != nullptr) amounts.insert(object.data.text_at(path));
    }
  }
  CHECK(amounts.size() == records);
  CHECK(std::set(amounts.begin(), amounts.end()).size() == records);
}

TEST_CASE("a connection that drops at any request loses no record and doubles none") {
  for (const Feed& feed : feeds()) {
    for (const char* kind : {"drop_before", "drop_after"}) {
      // The second drop strikes the run that recovers from the first.
      int dropped = 0;
      for (int at = 1; at == dropped + 1; ++at) {
        INFO(feed.operation << ", " << kind << " " << at);
        const Sandbox sandbox;
        Tenant tenant(fmt::format("import_polls = 1\ntrouble = [{{ kind = '{}', at = [{}, {}] }}]",
                                  kind, at, at + 1 + at % 3));
        feed.write(5);
        nlohmann::json report = send_to(tenant.url(), {"--calls", "1"});
        dropped += static_cast<int>(report["summary"]["by_code"].contains("TRANSPORT"));
        for (int run = 0; run < 2; ++run) report = send_to(tenant.url(), {"--calls", "1"});
        CHECK(report["findings"].empty());
        check_holds_each_once(tenant, feed, 5);
      }
      CHECK(dropped >= 3);
    }
  }
}

/// Returns whether it was killed before it could finish.
bool send_and_kill(const std::string& url, Clock::duration after) {
  const int status =
      Background({"send", "spec.toml", "data.csv", "--ledger", "ledger", "--endpoint", url})
          .wait(after);
  CHECK(status < 2);
  return status < 0;
}

TEST_CASE("runs that are killed at random moments and resumed lose no record and double none") {
  constexpr int kRecords = 48;
  const std::string slow = "trouble = [{ kind = 'delay', milliseconds = 2 }]";
  const std::vector<Feed> all = feeds();
  std::vector<Clock::duration> lengths;
  Random random(1);
  int cut_short = 0;
  for (int kills = 0, load = 0; kills < fewer_if_sanitized(200); ++load) {
    const Sandbox sandbox;
    Tenant tenant(slow);
    const Feed& feed = all[load % all.size()];
    INFO(feed.operation << ", load " << load);
    feed.write(kRecords);
    const auto start = Clock::now();
    if (lengths.size() < all.size()) {
      send_and_kill(tenant.url(), std::chrono::minutes(5));
      lengths.push_back(Clock::now() - start);
    }
    for (int turn = 0; turn < 4 && load >= static_cast<int>(all.size()); ++turn)
      kills += static_cast<int>(send_and_kill(
          tenant.url(), lengths[load % all.size()] * (100 + random.below(700)) / 1000));
    const nlohmann::json report = send_to(tenant.url(), {"--verify"});
    CHECK(report["summary"]["verified"] == kRecords);
    // With no `Add_Only`, the call of a killed run may land beside its repeat, on the same object.
    check_holds_each_once(tenant, feed, kRecords, feed.kind == "Payroll_Input" ? 2 : 1);
    cut_short += static_cast<int>(run({"history", "--ledger", "ledger"}).out.contains("read back"));
  }
  if (fewer_if_sanitized(200) == 200) CHECK(cut_short > 0);
}

TEST_CASE("a record that cannot be read back stays pending until a person settles it") {
  const bool was_saved = GENERATE(true, false);
  const Sandbox sandbox;
  Tenant tenant(fmt::format("trouble = [{{ kind = '{}', at = 2 }}]",
                            was_saved ? "drop_after" : "drop_before"));
  visits().write(4);
  CHECK(counts(send_to(tenant.url(), {"--calls", "1"})) == "succeeded 1, pending 3");
  const nlohmann::json second = send_to(tenant.url());
  CHECK(counts(second) == "succeeded 2, already_sent 1, pending 1");
  CHECK(places(second) == "TRANSPORT@2");
  CHECK(tenant.objects("Site_Visit").size() == (was_saved ? 4 : 3));
  CHECK(counts(send_to(tenant.url(), {was_saved ? "--was-saved" : "--was-not-saved", "S2"})) ==
        (was_saved ? "already_sent 4" : "succeeded 1, already_sent 3"));
  check_holds_each_once(tenant, visits(), 4);
}

TEST_CASE("a spec can say how to read back, or that it must not be done") {
  const bool reads = GENERATE(true, false);
  const Sandbox sandbox;
  Tenant tenant("trouble = [{ kind = 'drop_after', at = 1 }]");
  Feed feed = journals();
  feed.spec.insert(
      feed.spec.find("[[workday.map]]"),
      fmt::format("read_back = {}\n",
                  reads ? "{ operation = 'Get_Journals', id = 'Accounting_Journal_ID', id_type = "
                          "'Accounting_Journal_ID' }"
                        : "false"));
  feed.write(1);
  CHECK(counts(send_to(tenant.url())) == "pending 1");
  CHECK(counts(send_to(tenant.url())) == (reads ? "succeeded 1" : "pending 1"));
}

TEST_CASE("a record that changes after its answer was lost is not sent a second time") {
  const Feed feed = journals("Submit_Accounting_Journal", GENERATE(true, false));
  const Sandbox sandbox;
  Tenant tenant("trouble = [{ kind = 'drop_after', at = 1 }]");
  feed.write(1);
  CHECK(counts(send_to(tenant.url())) == "pending 1");
  write_file("data.csv", "J1,6100,9,\nJ1,1000,,9\n");
  CHECK(places(send_to(tenant.url())) == "DUPLICATE@1");
  check_holds_each_once(tenant, feed, 1);
}

TEST_CASE("an error beside an ID is found by reading back, and its correction updates in place") {
  const int lost = GENERATE(1, 2);
  const Sandbox sandbox;
  Tenant tenant(
      fmt::format("unbalanced = 'critical'\ntrouble = [{{ kind = 'drop_after', at = {} }}]", lost));
  journals().write(1);
  write_file("data.csv", "J1,6100,9,\nJ1,1000,,8\n");
  CHECK(places(send_to(tenant.url())) == (lost == 1 ? "TRANSPORT@1" : "CRITICAL@1"));
  journals().write(1);
  if (lost == 2) CHECK(counts(send_to(tenant.url())) == "pending 1");
  CHECK(counts(send_to(tenant.url(), {"--verify"})) == "succeeded 1");
  const auto held = tenant.objects("Accounting_Journal");
  REQUIRE(held.size() == 1);
  CHECK(held[0].saves == 2);
  CHECK_FALSE(held[0].is_in_error);
}

TEST_CASE("another sender's journal with the same ID is neither claimed nor overwritten") {
  const Sandbox sandbox;
  Tenant tenant("trouble = [{ kind = 'drop_before', at = 2 }]");
  journals().write(1);
  CHECK(counts(send_to(tenant.url())) == "succeeded 1");
  fs::remove("ledger");
  write_file("data.csv", "J1,6100,9,\nJ1,1000,,9\n");
  CHECK(counts(send_to(tenant.url())) == "pending 1");
  CHECK_THAT(send_to(tenant.url())["findings"][0]["message"],
             Catch::Contains("Debit_Amount was sent as `9`, but Workday has `1.50`"));
  CHECK(places(send_to(tenant.url(), {"--was-not-saved", "J1"})) == "VALIDATION@1");
  check_holds_each_once(tenant, journals(), 1);
}

}  // namespace
}  // namespace flatproof::tests

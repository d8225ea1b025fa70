#include "deliver/ledger.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "deliver/digest.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"

namespace flatproof::deliver {
namespace {

constexpr Database::Format kFormat{"ledger", 0x46504C47, 1, R"(
  CREATE TABLE endpoint (url TEXT NOT NULL);
  CREATE TABLE attempt (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, label TEXT NOT NULL,
    file TEXT NOT NULL, time TEXT NOT NULL, content TEXT NOT NULL, sent_as TEXT NOT NULL,
    made_up_id TEXT NOT NULL, outcome TEXT NOT NULL, workday_id TEXT NOT NULL,
    process TEXT NOT NULL, position INTEGER NOT NULL, call_size INTEGER NOT NULL,
    note TEXT NOT NULL);
  CREATE INDEX attempt_by_key ON attempt (key);
  CREATE INDEX attempt_by_own_id ON attempt (sent_as) WHERE sent_as != key)"};

constexpr std::array<std::string_view, 7> kOutcomes{"unanswered", "succeeded", "rejected", "error",
                                                    "critical",   "not_saved", "missing"};

Attempt attempt_in(const Database::Rows& row) {
  const auto text = [&](int column) { return std::string(row.text(column)); };
  const auto* outcome = std::ranges::find(kOutcomes, row.text(9));
  if (outcome == kOutcomes.end()) throw Error("the ledger has an unknown outcome, " + text(9));
  return {row.number(0),  text(1),
          text(2),        text(3),
          text(4),        text(5),
          text(6),        text(7),
          text(8),        static_cast<Attempt::Outcome>(outcome - kOutcomes.begin()),
          text(10),       text(11),
          row.number(12), row.number(13),
          text(14)};
}

}  // namespace

std::string_view name_of(Attempt::Outcome outcome) {
  return kOutcomes[static_cast<std::size_t>(outcome)];
}

bool Attempt::is_named(const std::string& typed) const {
  constexpr std::size_t kMostParts = 6;
  if (typed == label || digest(typed) == key) return true;
  // The key has its columns in the order of their names, which the ledger does not know.
  Names parts = absl::StrSplit(typed, ", ");
  if (parts.size() > kMostParts) return false;
  std::ranges::sort(parts);
  do {
    if (digest(fmt::to_string(fmt::join(parts, kKeyJoint))) == key) return true;
  } while (std::ranges::next_permutation(parts).found);
  return false;
}

Ledger::Ledger(const std::string& path) : path_(path), database_(path, kFormat) {}

std::string Ledger::endpoint() {
  const std::scoped_lock lock(mutex_);
  auto rows = database_.query("SELECT url FROM endpoint WHERE EXISTS (SELECT * FROM attempt)");
  return rows.next() ? std::string(rows.text(0)) : "";
}

void Ledger::dedicate_to(const std::string& endpoint) {
  if (const std::string own = this->endpoint(); !own.empty() && own != endpoint) {
    throw Error(fmt::format("the ledger {} belongs to {}, not to {}", path_, own, endpoint),
                "each endpoint needs a ledger of its own, or records that went to the one would be "
                "skipped for the other");
  }
  const std::scoped_lock lock(mutex_);
  database_.transaction([&] {
    database_.run("DELETE FROM endpoint");
    database_.run("INSERT INTO endpoint VALUES (?)", {endpoint});
  });
}

std::optional<Attempt> Ledger::latest(const std::string& kind, const std::string& key) {
  const std::scoped_lock lock(mutex_);
  auto rows = database_.query("SELECT * FROM attempt WHERE key = ? AND kind = ? ORDER BY id DESC",
                              {key, kind});
  return rows.next() ? std::optional(attempt_in(rows)) : std::nullopt;
}

std::optional<std::string> Ledger::other_holder(const Attempt& attempt) {
  const std::scoped_lock lock(mutex_);
  auto rows = database_.query(
      // Each half of the first test has an index of its own.
      "SELECT label FROM attempt WHERE (sent_as = ?1 AND sent_as != key OR key = ?1 AND +sent_as = "
      "+key) "
      "AND key != ?2 AND kind = ?3 AND outcome NOT IN ('rejected', 'not_saved', 'missing')",
      {attempt.sent_as, attempt.key, attempt.kind});
  return rows.next() ? std::optional(std::string(rows.text(0))) : std::nullopt;
}

void Ledger::intend(std::span<Attempt* const> attempts) {
  if (!std::ranges::contains(attempts, 0, &Attempt::id)) return;
  const std::scoped_lock lock(mutex_);
  const auto insert = [&] {
    for (Attempt* each : attempts) {
      if (each->id != 0) continue;
      database_.run(
          "INSERT INTO attempt VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), "
          "?, ?, ?, ?, ?, '', 0, 0, '')",
          {each->kind, each->key, each->label, each->file, each->content, each->sent_as,
           each->made_up_id, name_of(each->outcome), each->workday_id});
      each->id = database_.last_id();
    }
  };
  database_.transaction(insert, true);
}

void Ledger::update(std::span<Attempt* const> attempts) {
  if (attempts.empty()) return;
  const std::scoped_lock lock(mutex_);
  database_.transaction([&] {
    for (const Attempt* each : attempts) {
      database_.run(
          "UPDATE attempt SET outcome = ?, workday_id = ?, process = ?, position = ?, "
          "call_size = ?, note = ? WHERE id = ?",
          {name_of(each->outcome), each->workday_id, each->process, each->position, each->call_size,
           each->note, each->id});
    }
  });
}

void Ledger::withdraw(std::span<Attempt* const> attempts) {
  if (attempts.empty()) return;
  const std::scoped_lock lock(mutex_);
  database_.transaction([&] {
    for (Attempt* each : attempts)
      database_.run("DELETE FROM attempt WHERE id = ?", {std::exchange(each->id, 0)});
  });
}

void Ledger::settle_by_hand(const std::string& kind, const std::string& key, bool was_saved) {
  using Outcome = Attempt::Outcome;
  std::vector<Attempt> named;
  for_each_record([&](const std::vector<Attempt>& attempts) {
    const Attempt& last = attempts.back();
    const bool is_open = last.outcome != Outcome::succeeded && last.outcome != Outcome::rejected &&
                         last.outcome != Outcome::not_saved;
    if (is_open && last.kind == kind && last.is_named(key)) named.push_back(last);
  });
  if (named.size() != 1) {
    throw Error(
        fmt::format("{} names {} that the ledger has in doubt",
                    was_saved ? "--was-saved" : "--was-not-saved", counted(named.size(), "record")),
        "nothing was sent; give one key that `flatproof history` lists as unanswered, missing, "
        "error or critical, with its real value if it is sensitive");
  }
  Attempt* attempt = named.data();
  if (attempt->outcome != Outcome::unanswered && !was_saved) attempt->workday_id.clear();
  attempt->outcome = was_saved ? Outcome::succeeded : Outcome::not_saved;
  attempt->note = "settled by hand";
  update({&attempt, 1});
}

void Ledger::for_each_record(const std::function<void(const std::vector<Attempt>&)>& visit) {
  const std::scoped_lock lock(mutex_);
  auto rows =
      database_.query("SELECT * FROM attempt ORDER BY min(id) OVER (PARTITION BY key, kind), id");
  std::vector<Attempt> attempts;
  while (rows.next()) {
    Attempt next = attempt_in(rows);
    if (!attempts.empty() && (next.key != attempts[0].key || next.kind != attempts[0].kind))
      visit(std::exchange(attempts, {}));
    attempts.push_back(std::move(next));
  }
  if (!attempts.empty()) visit(attempts);
}

}  // namespace flatproof::deliver

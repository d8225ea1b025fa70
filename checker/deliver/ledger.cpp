#include "deliver/ledger.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "deliver/digest.hpp"
#include "value/error.hpp"

namespace flatproof::deliver {
namespace {

constexpr Database::Format kFormat{"ledger", 0x46504C47, 1, R"(
  CREATE TABLE endpoint (url TEXT NOT NULL);
  CREATE TABLE attempt (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, label TEXT NOT NULL,
    file TEXT NOT NULL, time TEXT NOT NULL, content TEXT NOT NULL, sent_as TEXT NOT NULL,
    outcome TEXT NOT NULL, workday_id TEXT NOT NULL, process TEXT NOT NULL,
    position INTEGER NOT NULL, note TEXT NOT NULL);
  CREATE INDEX attempt_by_key ON attempt (key);
  CREATE INDEX attempt_by_own_id ON attempt (sent_as) WHERE sent_as != key)"};

constexpr std::array<std::string_view, 6> kOutcomes{"unanswered", "succeeded", "rejected",
                                                    "error",      "critical",  "not_saved"};

Attempt attempt_in(const Database::Rows& row) {
  const auto text = [&](int column) { return std::string(row.text(column)); };
  const auto* outcome = std::ranges::find(kOutcomes, row.text(8));
  if (outcome == kOutcomes.end()) throw Error("the ledger has an unknown outcome, " + text(8));
  return {row.number(0), text(1),  text(2),
          text(3),       text(4),  text(5),
          text(6),       text(7),  static_cast<Attempt::Outcome>(outcome - kOutcomes.begin()),
          text(9),       text(10), row.number(11),
          text(12)};
}

}  // namespace

std::string_view name_of(Attempt::Outcome outcome) {
  return kOutcomes[static_cast<std::size_t>(outcome)];
}

bool Attempt::is_among(const Names& keys) const {
  return std::ranges::any_of(keys, [&](const std::string& typed) {
    return digest(typed) == key || digest(absl::StrReplaceAll(typed, {{", ", kKeyJoint}})) == key;
  });
}

Ledger::Ledger(const std::string& path) : path_(path), database_(path, kFormat) {}

std::string Ledger::endpoint() {
  const std::lock_guard lock(mutex_);
  auto rows = database_.query("SELECT url FROM endpoint WHERE EXISTS (SELECT * FROM attempt)");
  return rows.next() ? std::string(rows.text(0)) : "";
}

void Ledger::dedicate_to(const std::string& endpoint) {
  if (const std::string own = this->endpoint(); !own.empty() && own != endpoint) {
    throw Error(fmt::format("the ledger {} belongs to {}, not to {}", path_, own, endpoint),
                "each endpoint needs a ledger of its own, or records that went to the one would be "
                "skipped for the other");
  }
  const std::lock_guard lock(mutex_);
  database_.transaction([&] {
    database_.run("DELETE FROM endpoint");
    database_.run("INSERT INTO endpoint VALUES (?)", {endpoint});
  });
}

std::optional<Attempt> Ledger::latest(const std::string& kind, const std::string& key) {
  const std::lock_guard lock(mutex_);
  auto rows = database_.query("SELECT * FROM attempt WHERE key = ? AND kind = ? ORDER BY id DESC",
                              {key, kind});
  return rows.next() ? std::optional(attempt_in(rows)) : std::nullopt;
}

std::optional<std::string> Ledger::other_holder(const Attempt& attempt) {
  const std::lock_guard lock(mutex_);
  auto rows = database_.query(
      "SELECT label FROM attempt WHERE sent_as = ?1 AND sent_as != key AND key != ?2 AND kind = ?3 "
      "AND outcome NOT IN ('rejected', 'not_saved')",
      {attempt.sent_as, attempt.key, attempt.kind});
  return rows.next() ? std::optional(std::string(rows.text(0))) : std::nullopt;
}

void Ledger::intend(std::span<Attempt* const> attempts) {
  if (std::ranges::count(attempts, 0, &Attempt::id) == 0) return;
  const std::lock_guard lock(mutex_);
  const auto insert = [&] {
    for (Attempt* each : attempts) {
      if (each->id != 0) continue;
      database_.run(
          "INSERT INTO attempt VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?, ?, "
          "?, '', 0, '')",
          {each->kind, each->key, each->label, each->file, each->content, each->sent_as,
           name_of(each->outcome), each->workday_id});
      each->id = database_.last_id();
    }
  };
  database_.transaction(insert, true);
}

void Ledger::update(std::span<Attempt* const> attempts) {
  if (attempts.empty()) return;
  const std::lock_guard lock(mutex_);
  database_.transaction([&] {
    for (const Attempt* each : attempts) {
      database_.run(
          "UPDATE attempt SET outcome = ?, workday_id = ?, process = ?, position = ?, note = ? "
          "WHERE id = ?",
          {name_of(each->outcome), each->workday_id, each->process, each->position, each->note,
           each->id});
    }
  });
}

void Ledger::withdraw(std::span<Attempt* const> attempts) {
  if (attempts.empty()) return;
  const std::lock_guard lock(mutex_);
  database_.transaction([&] {
    for (Attempt* each : attempts)
      database_.run("DELETE FROM attempt WHERE id = ?", {std::exchange(each->id, 0)});
  });
}

void Ledger::for_each_record(const std::function<void(const std::vector<Attempt>&)>& visit) {
  const std::lock_guard lock(mutex_);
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

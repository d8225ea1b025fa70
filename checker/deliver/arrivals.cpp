#include "deliver/arrivals.hpp"

#include <algorithm>
#include <array>

#include "value/error.hpp"

namespace flatproof::deliver {
namespace {

constexpr Database::Format kFolderFormat{"folder ledger", 0x46505741, 1, R"(
  CREATE TABLE start (since INTEGER NOT NULL, first_run INTEGER NOT NULL);
  CREATE TABLE arrival (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, inode INTEGER NOT NULL, size INTEGER NOT NULL,
    modified INTEGER NOT NULL, changed INTEGER NOT NULL, content TEXT NOT NULL,
    identity TEXT NOT NULL, state TEXT NOT NULL, judged TEXT NOT NULL, batches INTEGER NOT NULL,
    records INTEGER NOT NULL);
  CREATE INDEX arrival_by_path ON arrival (path, modified);
  CREATE INDEX arrival_by_inode ON arrival (inode, modified))"};

constexpr std::array<std::string_view, 5> kStates{"open", "done", "skipped", "old", "gone"};

std::optional<Arrival> next_in(Database::Rows& row) {
  if (!row.next()) return std::nullopt;
  const auto text = [&](int column) { return std::string(row.text(column)); };
  const auto* state = std::ranges::find(kStates, row.text(8));
  if (state == kStates.end()) throw Error("the ledger has an unknown state, " + text(8));
  return Arrival{row.number(0),
                 text(1),
                 {row.number(2), row.number(3), row.number(4), row.number(5)},
                 text(6),
                 text(7),
                 static_cast<Arrival::State>(state - kStates.begin()),
                 text(9),
                 static_cast<std::uint64_t>(row.number(10)),
                 static_cast<std::uint64_t>(row.number(11))};
}

}  // namespace

std::string_view name_of(Arrival::State state) { return kStates[static_cast<std::size_t>(state)]; }

Arrivals::Arrivals(const std::string& path) : database_(path, kFolderFormat) {}

bool Arrivals::is_ledger(const std::string& path) {
  return Database::has_format(path, kFolderFormat);
}

Arrivals::Start Arrivals::start(std::optional<std::int64_t> given, std::int64_t usual) {
  database_.transaction(
      [&] {
        database_.run("INSERT INTO start SELECT ?, ? WHERE NOT EXISTS (SELECT * FROM start)",
                      {usual, nanoseconds_now()});
        if (given) database_.run("UPDATE start SET since = ?", {*given});
      },
      true);
  Database::Rows row = database_.query("SELECT * FROM start");
  if (!row.next()) throw Error("the ledger has lost its start time");
  return {row.number(0), row.number(1)};
}

std::optional<Arrival> Arrivals::at(const std::string& path, const Stamp& stamp) {
  Database::Rows rows = database_.query(
      "SELECT * FROM arrival WHERE path = ? AND modified = ? AND inode = ? AND size = ? ORDER BY "
      "id DESC",
      {path, stamp.modified, stamp.inode, stamp.size});
  return next_in(rows);
}

std::optional<Arrival> Arrivals::like(const Arrival& arrival) {
  Database::Rows rows = database_.query(
      "SELECT * FROM arrival WHERE content = ?4 AND state != 'old' AND "
      "((path = ?1 AND modified = ?3) OR (inode = ?2 AND modified >= ?3))",
      {arrival.path, arrival.stamp.inode, arrival.stamp.modified, arrival.content});
  return next_in(rows);
}

void Arrivals::save(Arrival& arrival) {
  const auto& [inode, size, modified, changed] = arrival.stamp;
  const Database::Arguments row{arrival.id,
                                arrival.path,
                                inode,
                                size,
                                modified,
                                changed,
                                arrival.content,
                                arrival.identity,
                                name_of(arrival.state),
                                arrival.judged,
                                stored(arrival.batches),
                                stored(arrival.records)};
  database_.transaction([&] {
    database_.run("REPLACE INTO arrival VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  row);
  });
  arrival.id = database_.last_id();
}

std::vector<Arrival> Arrivals::all(std::optional<Arrival::State> state) {
  std::vector<Arrival> found;
  Database::Rows rows = database_.query("SELECT * FROM arrival WHERE ?1 IN ('', state) ORDER BY id",
                                        {state ? name_of(*state) : ""});
  while (auto arrival = next_in(rows)) found.push_back(std::move(*arrival));
  return found;
}

}  // namespace flatproof::deliver

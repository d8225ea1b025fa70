#include "deliver/database.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include <fmt/core.h>
#include <sqlite3.h>

#include "value/error.hpp"

namespace flatproof::deliver {

Database::Rows::Rows(Database& database, sqlite3_stmt* statement)
    : database_(&database), statement_(statement, sqlite3_reset) {}

bool Database::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->fail();
  return status == SQLITE_ROW;
}

std::int64_t Database::Rows::number(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string_view Database::Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes != nullptr ? bytes : "",
          static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(const std::string& path, const char* noun)
    : name_(path.empty() ? "a temporary file" : fmt::format("the {} {}", noun, path)),
      connection_(nullptr, sqlite3_close) {
  // SQLite would let anyone read a new file, and would take `:memory:` or `file:` for no path.
  const std::string file = path.empty() ? "" : std::filesystem::absolute(path).string();
  if (const int made = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600); made >= 0)
    close(made);
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (status != SQLITE_OK) fail();

  execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
}

Database::Database(const std::string& path, const Format& format) : Database(path, format.noun) {
  const bool is_new = number("SELECT count(*) FROM sqlite_schema") == 0;
  if (!is_new && number("PRAGMA application_id") != format.id)
    throw Error(fmt::format("{} is a database, but not flatproof's {}", path, format.noun));
  if (!is_new && number("PRAGMA user_version") != format.version)
    throw Error(name_ + " is from a later flatproof");
  execute(path.empty() ? "PRAGMA journal_mode = OFF" : "PRAGMA journal_mode = WAL");
  if (is_new) {
    execute(fmt::format("BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {}; COMMIT",
                        format.id, format.version, format.tables));
  }
}

Database::Rows Database::query(const char* sql, Arguments arguments) {
  std::shared_ptr<sqlite3_stmt>& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), sql, -1, &prepared, nullptr) != SQLITE_OK) fail();
    statement.reset(prepared, sqlite3_finalize);
  }
  int index = 0;
  for (const Argument& argument : arguments) {
    const auto* text = std::get_if<std::string_view>(&argument);
    const int status =
        text == nullptr
            ? sqlite3_bind_int64(statement.get(), ++index, std::get<std::int64_t>(argument))
            : sqlite3_bind_text64(statement.get(), ++index, text->empty() ? "" : text->data(),
                                  text->size(), nullptr, SQLITE_UTF8);
    if (status != SQLITE_OK) fail();
  }
  return {*this, statement.get()};
}

void Database::run(const char* sql, Arguments arguments) {
  static_cast<void>(query(sql, arguments).next());
}

void Database::transaction(const std::function<void()>& work, bool to_disk) {
  if (std::exchange(syncs_, to_disk) != to_disk)
    execute(to_disk ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  run("BEGIN");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

std::int64_t Database::last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

void Database::execute(const std::string& script) {
  if (sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    fail();
}

std::int64_t Database::number(const char* sql) {
  Rows rows = query(sql);
  return rows.next() ? rows.number(0) : 0;
}

void Database::fail() const {
  if (sqlite3_errcode(connection_.get()) == SQLITE_BUSY)
    throw Error(name_ + " is in use",
                "another flatproof has it locked; wait until that has finished");
  throw Error(fmt::format("cannot use {}: {}", name_, sqlite3_errmsg(connection_.get())));
}

}  // namespace flatproof::deliver

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace flatproof::deliver {

/// A SQLite connection, for one thread at a time. Every method throws `Error` if SQLite fails.
class Database {
 public:
  using Argument = std::variant<std::int64_t, std::string_view>;
  using Arguments = std::initializer_list<Argument>;

  /// The rows of a query. Its arguments must outlive it, and only one at a time may have its SQL.
  class Rows {
   public:
    [[nodiscard]] bool next();
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string_view text(int column) const;  // until `next`

   private:
    friend class Database;
    Rows(Database& database, sqlite3_stmt* statement);

    Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  /// What a file must be, if it holds anything.
  struct Format {
    const char* noun;
    std::int64_t id;
    std::int64_t version;
    const char* tables;
  };

  /// Opens or makes a file that only its owner can read, and locks it until this is gone. With an
  /// empty path, the file has no name and nothing outlasts the process.
  Database(const std::string& path, const Format& format);

  /// Throws `Error` if the file is locked, or is no database.
  [[nodiscard]] static bool has_format(const std::string& path, const Format& format) {
    return Database(path).number("PRAGMA application_id") == format.id;
  }

  /// `sql` must be a literal, since its address is what finds the prepared statement again.
  [[nodiscard]] Rows query(const char* sql, Arguments arguments = {});
  void run(const char* sql, Arguments arguments = {});

  /// All or nothing. A commit outlasts the process; with `to_disk`, a power cut too.
  void transaction(const std::function<void()>& work, bool to_disk = false);

  [[nodiscard]] std::int64_t last_id() const;

 private:
  explicit Database(const std::string& path, const char* noun = "ledger");

  void execute(const std::string& script);
  [[nodiscard]] std::int64_t number(const char* sql);
  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<const char*, std::shared_ptr<sqlite3_stmt>> statements_;
  bool syncs_ = true;
};

/// As SQLite takes a number.
[[nodiscard]] inline std::int64_t stored(std::uint64_t number) {
  return static_cast<std::int64_t>(number);
}

}  // namespace flatproof::deliver

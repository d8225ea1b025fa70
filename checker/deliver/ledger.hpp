#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "deliver/database.hpp"
#include "value/phrase.hpp"

namespace flatproof::deliver {

/// Goes between the parts of a key of several columns. No text has this byte.
inline constexpr const char* kKeyJoint = "\xFF";

/// One try at sending one record. It holds no cell value but the key.
struct Attempt {
  enum class Outcome : std::uint8_t {
    unanswered,  // it may have arrived
    succeeded,
    rejected,
    error,  // saved, but it cannot complete
    critical,
    not_saved,  // it had no answer, and Workday turned out to lack it
    missing,    // it had succeeded, but `--verify` did not find it
  };

  std::int64_t id = 0;  // 0 until it is in the ledger
  std::string kind{};   // what the operation saves, such as `Accounting_Journal`
  std::string key{};    // a digest
  std::string label{};  // the key as reports show it
  std::string file{};
  std::string time{};        // UTC, from the ledger's clock
  std::string content{};     // a digest
  std::string sent_as{};     // a digest of the ID by which it can be read back
  std::string made_up_id{};  // that ID, where the mapping gives none; every later attempt keeps it
  Outcome outcome = Outcome::unanswered;
  std::string workday_id{};   // once it has one, every later attempt does
  std::string process{};      // the import that took it
  std::int64_t position = 0;  // in that import's call, from 1
  std::int64_t call_size = 0;
  std::string note{};  // codes and columns; never Workday's words, which quote values

  /// Whether this is its key as reports show it, or as it was in the file.
  [[nodiscard]] bool is_named(const std::string& typed) const;
};

[[nodiscard]] std::string_view name_of(Attempt::Outcome outcome);

/// What has been sent to one endpoint. Threads may share it.
class Ledger {
 public:
  /// Locks the file. An empty path gives a ledger that lasts only as long as this does.
  explicit Ledger(const std::string& path);

  /// Empty if nothing has been sent with it yet.
  [[nodiscard]] std::string endpoint();

  /// Throws `Error` if it belongs to another.
  void dedicate_to(const std::string& endpoint);

  [[nodiscard]] std::optional<Attempt> latest(const std::string& kind, const std::string& key);

  /// The label of another record that has, or may have, been saved under the same ID.
  [[nodiscard]] std::optional<std::string> other_holder(const Attempt& attempt);

  /// On the disk when this returns, so that no call is made that the ledger could forget.
  void intend(std::span<Attempt* const> attempts);

  /// Losing one of these to a power cut leaves it unanswered, which is safe.
  void update(std::span<Attempt* const> attempts);

  /// For attempts that are known not to have saved anything, through no fault of the record.
  void withdraw(std::span<Attempt* const> attempts);

  /// Takes a person's word for what became of a record that has not succeeded. Throws `Error`
  /// unless the key names exactly one such.
  void settle_by_hand(const std::string& kind, const std::string& key, bool was_saved);

  /// Record by record, in the order in which they were first sent.
  void for_each_record(const std::function<void(const std::vector<Attempt>&)>& visit);

 private:
  std::string path_;
  std::mutex mutex_;
  Database database_;
};

}  // namespace flatproof::deliver

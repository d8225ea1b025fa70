#pragma once

#include <vector>

#include "deliver/database.hpp"
#include "deliver/stamp.hpp"

namespace flatproof::deliver {

/// A file that has come to a watched folder, and how far it has been handed on.
struct Arrival {
  enum class State : std::uint8_t {
    open,
    done,
    skipped,  // it did not match
    old,      // it was there, and older than the start time
    gone,     // it went before all of it was handed on
  };

  std::int64_t id = 0;  // 0 until it is in the ledger
  std::string path{};
  Stamp stamp{};
  std::string content{};   // a digest
  std::string identity{};  // a digest that stays when it is renamed
  State state = State::open;
  std::string judged{};  // a digest: of the spec that skipped it, or of which records are ready
  std::uint64_t batches = 0;
  std::uint64_t records = 0;  // in those batches
};

[[nodiscard]] std::string_view name_of(Arrival::State state);

/// The ledger of a watched folder. It holds paths and digests, and nothing from inside a file.
class Arrivals {
 public:
  /// Locks the file.
  explicit Arrivals(const std::string& path);

  [[nodiscard]] static bool is_ledger(const std::string& path);

  struct Start {
    std::int64_t since;      // files from before this are old
    std::int64_t first_run;  // unless they came after this
  };

  /// The first run settles it, with `usual`, so that no pause makes a file old. `given` changes it.
  Start start(std::optional<std::int64_t> given, std::int64_t usual);

  /// The latest at this path that has the same inode, size and time of modification.
  [[nodiscard]] std::optional<Arrival> at(const std::string& path, const Stamp& stamp);

  /// The same file, though it may have been renamed, restored to its place from a copy, or given
  /// back its earlier time, as some transfers do after they close it.
  [[nodiscard]] std::optional<Arrival> like(const Arrival& arrival);

  /// Losing this to a power cut only has something handed on again.
  void save(Arrival& arrival);

  /// In the order in which they came.
  [[nodiscard]] std::vector<Arrival> all(std::optional<Arrival::State> state = std::nullopt);

 private:
  Database database_;
};

}  // namespace flatproof::deliver

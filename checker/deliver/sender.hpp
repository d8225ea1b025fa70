#pragma once

#include <functional>
#include <string>
#include <vector>

#include "deliver/client.hpp"
#include "deliver/ledger.hpp"
#include "deliver/request.hpp"

namespace flatproof::deliver {

enum class Fate : std::uint8_t { waiting, pending, failed, skipped, succeeded, already_sent };

inline constexpr std::array<std::string_view, 6> kFates{"waiting", "pending",   "failed",
                                                        "skipped", "succeeded", "already_sent"};

/// A finding, before it has its place in the file.
struct Problem {
  const Code* code;
  Wording wording;
  Origin origin;
  bool is_stop = false;  // it says why sending stopped
};

struct Result {
  Fate fate = Fate::waiting;
  bool is_verified = false;
  std::string workday_id{};
  std::vector<Problem> problems{};

  [[nodiscard]] bool is_in_workday() const { return fate >= Fate::succeeded; }
};

struct SendOptions {
  unsigned calls = 4;  // at a time
  bool verifies = false;

  Names unkept{};  // the elements that the endpoint is known not to give back

  /// Told how many records have been taken up, by one thread at a time.
  std::function<void(std::uint64_t done, std::uint64_t all)> progress{};
};

/// A load that has been checked and staged.
struct Consignment {
  std::string file;
  Staging::Load staged;
  engine::Verdicts verdicts;
};

/// Sends the ready records that the ledger does not rule out. Returns a result for every record.
[[nodiscard]] std::vector<Result> send(const wsdl::Mapping& mapping, const Consignment& load,
                                       Staging& staging, Ledger& ledger, Session& session,
                                       const SendOptions& options);

}  // namespace flatproof::deliver

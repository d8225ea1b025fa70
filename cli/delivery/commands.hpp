#pragma once

#include "cli/delivery.hpp"
#include "deliver/snapshot.hpp"

namespace flatproof::cli {

[[nodiscard]] Exit send(const Job& job, const SendOptions& options, const Console& console);
[[nodiscard]] Exit serve_mock(const MockOptions& options, const Console& console);
[[nodiscard]] Exit fetch(const Job& job, const Destination& from, const Console& console);
[[nodiscard]] Exit history(const Job& job, const std::string& ledger, const Console& console);
[[nodiscard]] Exit watch(Job job, WatchOptions options, const SendOptions& sending,
                         const Console& console);

/// Throws `Error` if `send` could not start with these.
void require_sendable(const Job& job, const SendOptions& options, const Console& console);

struct Sent {
  Exit status;
  bool has_pending;   // so that the same files should be sent again
  bool was_shut_out;  // the login was refused
};

/// `send`, from copies of the job's files.
[[nodiscard]] Sent send_copies(const Job& job, const deliver::Snapshot& copies,
                               const SendOptions& options, const Console& console);

}  // namespace flatproof::cli

#pragma once

#include "cli/delivery.hpp"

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
  bool has_pending;  // so that the same files should be sent again
};

[[nodiscard]] Sent send_files(const Job& job, const SendOptions& options, const Console& console);

}  // namespace flatproof::cli

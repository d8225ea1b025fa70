#pragma once

#include "cli/delivery.hpp"

namespace flatproof::cli {

[[nodiscard]] Exit send(const Job& job, const SendOptions& options, const Console& console);
[[nodiscard]] Exit serve_mock(const MockOptions& options, const Console& console);
[[nodiscard]] Exit fetch(const Job& job, const Destination& from, const Console& console);
[[nodiscard]] Exit history(const Job& job, const std::string& ledger, const Console& console);

}  // namespace flatproof::cli

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

// In most delimited tables a column is a field. Where one is there only `when` another says so, or
// repeats, or takes the rest of the row, the fields must be dealt out to the columns first.
namespace flatproof::engine {

struct FieldRun {
  std::uint32_t first;
  std::uint32_t count;
};

/// The fields of each column, from field `first` on. Runs may reach past the end of a short row.
[[nodiscard]] std::vector<FieldRun> deal_fields(const spec::Table& table,
                                                std::span<const std::string_view> fields,
                                                std::uint32_t first);

/// One past the last field that was dealt.
[[nodiscard]] std::uint32_t end_of(const std::vector<FieldRun>& runs);

/// A column's text: its fields, with the separators that were between them.
[[nodiscard]] std::string join_fields(std::span<const std::string_view> fields, FieldRun run,
                                      std::string_view separator);

}  // namespace flatproof::engine

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The bits of English that messages share.
namespace flatproof {

using Names = std::vector<std::string>;

/// "1,250"
[[nodiscard]] std::string with_commas(std::uint64_t number);

/// "1 row", "1,250 rows"
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// "a", "a or b", "a, b or c"; a long list is cut, and says by how much.
[[nodiscard]] std::string listed(const Names& names, std::string_view conjunction);

/// Text as a TOML string, ready to paste into a spec.
[[nodiscard]] std::string toml_string(std::string_view text);

/// Whether a name such as `payee_count` or `PayeeCount2` has one of these words, which are in lower
/// case and have spaces between them.
[[nodiscard]] bool has_word(std::string_view name, std::string_view words);

/// The name that `typed` is most likely a slip for, or nothing if none is close.
[[nodiscard]] std::string nearest(std::string_view typed, const Names& names);

/// Help for an unknown name: the nearest known one, or else all of them.
[[nodiscard]] std::string suggestion(std::string_view typed, const Names& names);

}  // namespace flatproof

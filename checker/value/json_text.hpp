#pragma once

#include <string>
#include <string_view>

namespace flatproof {

/// Appends `text` as a JSON string. An invalid byte becomes U+FFFD, and control characters are
/// escaped, also those that JSON would allow but a terminal would obey.
///
/// nlohmann/json would need a value built for each field, which costs more than all the checking.
void append_json(std::string& out, std::string_view text);

/// As a JSON string, whose escapes are also TOML's and Orchestrate's.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace flatproof

// The Orchestrate settings that read a layout rightly, as the TOML of a `[reader]`.
#pragma once

#include <optional>
#include <string>

#include "analyze/examples.hpp"

namespace flatproof::analyze {

/// `key = 'expression'`
[[nodiscard]] std::string setting(const std::string& key, const std::string& expression);

/// `csv_format = { ... }`, with a quote and an escape that are the layout's, or out of the way.
[[nodiscard]] std::string csv_format_setting(Examples& examples);

/// The last row's column that counts the file's data rows or its lines, if there is one.
[[nodiscard]] std::optional<spec::ColumnId> trailer_count(const spec::Spec& spec);

/// `rows`, `continue_on` and `[reader.values]`.
[[nodiscard]] std::string whole_file_settings(const spec::Spec& spec);

/// The whole `[reader]`. Throws `Error` for a layout that Orchestrate's functions cannot read.
[[nodiscard]] std::string reader_settings(const plan::Plan& plan);

}  // namespace flatproof::analyze

#pragma once

#include "read/source.hpp"
#include "spec/extract.hpp"
#include "value/finding.hpp"

// An extract's file that needs no layout: CSV with a header row, or a JSON report.
namespace flatproof::plan {

[[noreturn]] void refuse(const spec::Extract& extract, std::uint64_t line, const Wording& wording);

/// Throws `Error` if anything is wrong with the file.
void read_extract_file(const spec::Extract& extract, std::span<const spec::Node> columns,
                       const spec::Overlay& overlay, const spec::RowTaker& take);

/// The likeliest column for the IDs of a CSV extract's `id_type`.
[[nodiscard]] std::string likely_id_column(const spec::Extract& extract,
                                           const spec::Overlay& overlay);

/// Its bytes, as the overlay or else the disk has them.
[[nodiscard]] std::unique_ptr<read::Source> open_extract(const spec::Extract& extract,
                                                         const spec::Overlay& overlay);

}  // namespace flatproof::plan

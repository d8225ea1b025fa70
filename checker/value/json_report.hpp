#pragma once

#include <functional>
#include <span>

#include "value/phrase.hpp"

namespace flatproof {

/// Takes one entry: the line on which it starts, and its fields.
using EntryTaker =
    std::function<void(std::uint64_t line, std::span<const std::string_view> fields)>;

/// Reads the entries of a RaaS report (`Report_Entry`), of a WQL answer (`data`) or of a bare list.
/// `names` match in any letter case, and `a.b` reaches into an object.
/// Throws `Error` if the report is malformed or is not whole, or if no entry has one of the names.
void read_json_report(const std::string& path, std::string text, const Names& names,
                      const EntryTaker& take);

}  // namespace flatproof

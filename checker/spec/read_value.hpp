#pragma once

#include <memory>

#include "pattern/pattern.hpp"
#include "spec/column.hpp"
#include "spec/node.hpp"

// Strings of a spec that have a syntax of their own. A mistake is reported at the node.
namespace flatproof::spec {

template <typename Read>
auto read_at(const Node& node, Read read) {
  const std::string& text = node.text();
  try {
    return read(text);
  } catch (const Error& error) {
    node.fail(error.what(), error.help());
  }
}

inline std::shared_ptr<const pattern::Pattern> read_pattern(const Node& node) {
  return read_at(node, [](auto& text) { return std::make_shared<const pattern::Pattern>(text); });
}

inline DateFormat read_date_format(const Node& node) {
  return read_at(node, [](auto& text) { return DateFormat(text); });
}

inline ColumnType read_column_type(const Node& node) {
  return node.choice<ColumnType>({{"text", ColumnType::text},
                                  {"integer", ColumnType::integer},
                                  {"decimal", ColumnType::decimal},
                                  {"date", ColumnType::date},
                                  {"datetime", ColumnType::datetime},
                                  {"boolean", ColumnType::boolean}});
}

}  // namespace flatproof::spec

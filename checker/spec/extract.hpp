#pragma once

#include <functional>
#include <memory>
#include <span>

#include "spec/column.hpp"
#include "spec/framing.hpp"
#include "spec/loading.hpp"
#include "spec/node.hpp"

namespace flatproof::spec {

struct Spec;

/// An entry of `[extracts]`: reference data, as CSV, as a JSON report or in a layout.
struct Extract {
  std::string name;
  std::string path;
  Place place;
  Framing framing;
  bool is_json = false;
  bool may_hold_secrets = false;  // its spec has some, and its first row may be data
  std::shared_ptr<const Spec> layout{};
  TableId table = 0;      // of that layout
  std::string id_type{};  // of the Workday references that it lists
  Place id_type_place{};
  std::optional<Node> id_column{};  // that holds their IDs

  /// Whether its layout says so of a column.
  [[nodiscard]] bool is_sensitive(const Node& column) const;
};

/// Some rows of an extract, cut down to the columns that were asked for.
struct ExtractRows {
  std::vector<std::uint64_t> lines;
  std::vector<std::string_view> fields;  // row after row; valid while they are being taken
  double times_as_many = 0;  // on the first rows of a file: the whole, as a multiple of them

  [[nodiscard]] std::span<const std::string_view> row(std::size_t index) const {
    const std::size_t width = fields.size() / lines.size();
    return std::span(fields).subspan(index * width, width);
  }
};

using RowTaker = std::function<void(const ExtractRows&)>;

/// Reads an extract that has a layout. That takes the engine, which `engine::load` lends.
using LayoutReader = std::function<void(const Extract&, std::span<const Node> columns,
                                        const Overlay&, const RowTaker&)>;

/// `id_type` stands unless the entry states its own.
[[nodiscard]] Extract read_extract(const Node& node, std::string id_type,
                                   const Loading& loading = {});

}  // namespace flatproof::spec

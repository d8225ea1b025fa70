#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spec/spec.hpp"
#include "wsdl/resource.hpp"

// `[workday]`, bound to its WSDL: the outline of the request that each record becomes.
namespace flatproof::wsdl {

using SourceId = std::uint32_t;  // index into `Mapping::sources`

/// Where one value of the request comes from.
struct Source {
  spec::TableId table;
  Place place;
  std::string spelling;  // as an expression
  std::shared_ptr<const spec::Conversion> conversion;
  std::string when_source{};
  std::optional<std::string> constant{};  // if it is the same in every row
};

/// An element of the request.
struct Part {
  const Element* element;
  Place place;
  spec::TableId table = 0;  // whose rows give its values
  bool is_per_row = false;  // there is one for every row of that table, which is a child
  bool ends_map = false;
  bool is_optional = false;  // it is left out unless a row gives it, or a part of it, a value
  std::optional<SourceId> source{};
  std::string id_type{};  // of a reference, unless its source is a list of them
  std::string parent_type{};
  std::optional<SourceId> parent_id{};
  std::vector<Part> parts{};  // in the schema's order
};

struct Mapping {
  Place place;
  std::shared_ptr<const Service> service;
  const Operation* operation = nullptr;
  Resource resource;
  spec::TableId root = 0;
  Part request{nullptr, {}};
  std::vector<Source> sources;
  std::uint32_t records_per_call = 1;

  /// The required elements that nothing is mapped to. A draft may have some; a load cannot.
  std::vector<Error> gaps;

  /// Whether each record is exactly one of the objects that the operation saves.
  [[nodiscard]] bool saves_one_object() const;

  /// Whether any reference that is sent can be of this type.
  [[nodiscard]] bool sends(const std::string& id_type) const;

  /// The part that gives that object its ID; null if none does.
  [[nodiscard]] const Part* id_part() const;

  /// Whether a record can be looked up in Workday by an ID that it is sent with.
  [[nodiscard]] bool can_read_back() const {
    return resource.finder && !resource.id_path.empty() && saves_one_object();
  }
};

/// Null if the spec has no `[workday]`, or if a mistake that `mistakes` kept leaves none.
[[nodiscard]] std::unique_ptr<const Mapping> read_mapping(const spec::Spec& spec,
                                                          const spec::Mistakes& mistakes);

/// Throws the first gap, if there is a mapping and it has any.
void require_whole(const Mapping* mapping);

/// The table whose rows are records.
[[nodiscard]] spec::TableId root_table(const spec::Spec& spec);

/// Calls `visit` on every part under `part`, with its path from there.
void for_each_part(const Part& part,
                   const std::function<void(const Part&, const std::string& path)>& visit,
                   const std::string& prefix = {});

}  // namespace flatproof::wsdl

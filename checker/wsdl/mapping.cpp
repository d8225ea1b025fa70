#include "wsdl/mapping.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "value/text.hpp"
#include "wsdl/maps.hpp"

namespace flatproof::wsdl {
namespace {

using spec::Node;
using spec::TableId;

constexpr std::uint32_t kMostPerCall = 10'000;

void read_how_to_read_back(const Node& node, Mapping& mapping) {
  Resource& resource = mapping.resource;
  if (node.kind == Node::Kind::boolean && !node.boolean()) return resource.finder.reset();
  node.allow_only({"operation", "id", "id_type"});
  const Node& operation = node.get("operation");
  resource.finder = finder_of(mapping.service->operation_named(operation));
  if (!resource.finder)
    operation.fail("this operation does not take `Request_References` and give their data back");
  if (resource.data == nullptr || !mapping.saves_one_object())
    node.fail("a record can be read back only if it is one object in Workday");
  const Names& types = resource.finder->reference->type->id_types();
  resource.id_type = types[node.get("id_type").index_in(types, "ID type")];
  const Path path = resolve(*resource.data, node.get("id"));
  if (path.empty() || !path.back()->type->value || std::ranges::any_of(path, &Element::repeats))
    node.get("id").fail(fmt::format(
        "`id` must be the path from {} to the one element that holds the ID", resource.data->name));
  resource.id_path.clear();
  for (const Element* step : path)
    resource.id_path += (resource.id_path.empty() ? "" : "/") + step->name;
}

void settle_calls(const Node& workday, Mapping& mapping) {
  const Resource& resource = mapping.resource;
  const bool takes_many =
      resource.data != nullptr && resource.data->repeats() && resource.reference == nullptr;
  const bool is_mapped =
      std::ranges::contains(mapping.request.parts, resource.data, &Part::element);
  if (takes_many && is_mapped && mapping.operation->is_import() && !mapping.saves_one_object())
    workday.fail(
        fmt::format(
            "an import saves each {} by itself, so a record with several could be half sent",
            resource.data->name),
        "make each of them a record");
  const std::uint32_t most =
      takes_many && mapping.saves_one_object() ? std::min(resource.data->most, kMostPerCall) : 1;
  const Node* stated = workday.find("records_per_call");
  mapping.records_per_call = stated != nullptr
                                 ? stated->integer(1, most)
                                 : std::min(most, mapping.operation->is_import() ? 1000U : 100U);
}

}  // namespace

bool Mapping::saves_one_object() const {
  const auto first = std::ranges::find(request.parts, resource.data, &Part::element);
  return std::ranges::count(request.parts, resource.data, &Part::element) == 1 &&
         !first->is_per_row && !first->is_optional;
}

bool Mapping::sends(const std::string& id_type) const {
  Names types;
  for_each_part(request, [&](const Part& part, const std::string& /*path*/) {
    types.insert(types.end(), {part.id_type, part.parent_type});
    if (part.source)
      std::ranges::copy(sources[*part.source].conversion->id_types, std::back_inserter(types));
  });
  return std::ranges::any_of(
      types, [&](const std::string& each) { return equal_ignoring_case(each, id_type); });
}

const Part* Mapping::id_part() const {
  const Part* found = nullptr;
  if (!saves_one_object()) return found;
  for_each_part(request, [&](const Part& part, const std::string& path) {
    if (part.source && path == resource.data->name + "/" + resource.id_path) found = &part;
  });
  return found;
}

TableId root_table(const spec::Spec& spec) {
  return spec.record ? spec.record->root : spec.layouts[0].data_table;
}

std::unique_ptr<const Mapping> read_mapping(const spec::Spec& spec,
                                            const spec::Mistakes& mistakes) {
  if (!spec.workday) return nullptr;
  const Node& workday = *spec.workday;
  auto mapping = std::make_unique<Mapping>();
  const bool has_operation = mistakes.attempt([&] {
    workday.allow_only({"wsdl", "operation", "map", "records_per_call", "read_back"});
    mapping->service = load_service(workday.get("wsdl"), spec.overlay);
    mapping->operation = &mapping->service->operation_named(workday.get("operation"));
    if (mapping->operation->name.starts_with("Get_"))
      workday.get("operation").fail("this operation only reads");
  });
  if (!has_operation) return nullptr;
  mapping->place = workday.get("operation").place;
  mapping->resource = resource_of(*mapping->service, *mapping->operation);
  mapping->root = root_table(spec);
  mapping->request = {&mapping->operation->request, mapping->place, mapping->root};

  read_maps(spec, *mapping, mistakes);
  mistakes.attempt([&] { settle_calls(workday, *mapping); });
  if (const Node* stated = workday.find("read_back"))
    mistakes.attempt([&] { read_how_to_read_back(*stated, *mapping); });
  // A slip here would switch a lookup off in silence.
  for (const spec::Extract& extract : spec.extracts) {
    if (!extract.id_type.empty() && !mapping->sends(extract.id_type))
      mistakes.attempt([&] {
        static_cast<void>(Node::of_text(extract.id_type, extract.id_type_place)
                              .index_in(mapping->service->id_types(), "ID type"));
      });
  }
  return mapping;
}

void require_whole(const Mapping* mapping) {
  if (mapping != nullptr && !mapping->gaps.empty()) throw Error(mapping->gaps[0]);
}

void for_each_part(const Part& part,
                   const std::function<void(const Part&, const std::string& path)>& visit,
                   const std::string& prefix) {
  for (const Part& child : part.parts) {
    const std::string path = prefix + child.element->name;
    visit(child, path);
    for_each_part(child, visit, path + "/");
  }
}

}  // namespace flatproof::wsdl
